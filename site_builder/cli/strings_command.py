"""qlab strings."""

from site_builder.cli.options import ContentOption
from site_builder.content.folder import whatever_its_case
from site_builder.support.errors import BuildError
from site_builder.support.files import write_atomically
from site_builder.support.locations import find_content


def strings(content: ContentOption = None) -> None:
    """Write strings.toml, for translating the interface.

    Translations that the file already holds are kept.

    Example: qlab strings --content content
    """
    from site_builder.content.strings import translation_template
    from site_builder.content.toml_file import load_toml

    folder = find_content(content)
    if not folder:
        raise BuildError("There is no content folder here", hint="Make one with: qlab init DIR")
    path = whatever_its_case(folder / "strings.toml")
    write_atomically(path, translation_template(load_toml(path, dict[str, str]).value).encode())
    texts = load_toml(path, dict[str, str]).value.values()
    print(f"Wrote {path}: {sum(map(bool, texts))} of {len(texts)} texts are translated.")
