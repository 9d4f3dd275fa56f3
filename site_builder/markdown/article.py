"""Joins the Markdown files of a content folder into the lesson."""

import re
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from site_builder.content.folder import is_left_out
from site_builder.markdown.anchors import Heading, github_id
from site_builder.markdown.renderer import Document, Markdown
from site_builder.support.errors import BuildError, Place
from site_builder.support.files import read_text

# Only YAML's key: value lines make it front matter. Other text between two rules is the lesson's.
_FRONT_MATTER = re.compile(
    r"\A--- *\n[\w-]+:.*\n(?:(?:[\w-]+:.*|[ #-].*)?\n)*?--- *$", re.MULTILINE
)


@dataclass(frozen=True)
class Article:
    html: Markup
    sections: list[Heading]


def chapter_files(folder: Path) -> list[Path]:
    """The lesson's files in reading order, in which 2-x.md comes before 10-x.md."""

    def order(path: Path) -> tuple[bool, int, str]:
        rest = path.name.lstrip("0123456789")
        return rest == path.name, int(path.name.removesuffix(rest) or 0), rest

    def is_chapter(path: Path) -> bool:
        return path.suffix.lower() == ".md" and path.is_file() and not is_left_out(path)

    return sorted(filter(is_chapter, folder.iterdir()), key=order)


def render_article(folder: Path, markdown: Markdown) -> Article:
    files = chapter_files(folder)
    if not files:
        hint = "Add one, such as 01-start.md, or make a new folder with qlab init."
        raise BuildError("This folder has no Markdown file", folder, hint=hint)
    markdown.chapter_ids = {file.name: f"file-{github_id(file.stem)}" for file in files}
    documents = {file.name: Document(markdown, _text_of(file), Place(file)) for file in files}
    # The page's own title is its only h1.
    demote = any(document.has_top_heading for document in documents.values())
    html = Markup().join(
        Markup('<span id="{}"></span>\n').format(markdown.chapter_ids[name]) + text.render(demote)
        for name, text in documents.items()
    )
    headings = (heading for document in documents.values() for heading in document.headings)
    return Article(html, [heading for heading in headings if heading.level == 2])


def _text_of(chapter: Path) -> str:
    """Front matter becomes empty lines, which keeps the numbers of the others."""
    return _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), read_text(chapter))
