"""qlab strings."""

from site_builder.cli.options import ContentOption, own_content
from site_builder.support.files import write_atomically


def strings(content: ContentOption = None) -> None:
    """Write strings.toml, for translating the interface.

    Translations that the file already holds are kept.

    Example: qlab strings --content content
    """
    from site_builder.content.site import load_site
    from site_builder.content.strings import is_written, read_strings, translation_template

    folder = own_content(content)
    file, language = read_strings(folder), load_site(folder).value.language
    write_atomically(file.path, translation_template(file.value, language).encode())
    texts = read_strings(folder).value.values()
    print(f"Wrote {file.path}: {sum(map(is_written, texts))} of {len(texts)} texts are translated.")
