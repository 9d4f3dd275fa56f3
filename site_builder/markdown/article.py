"""Joins the Markdown files of a content folder into the lesson, in chapters if it has them."""

import re
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from site_builder.markdown.anchors import Heading
from site_builder.markdown.links import TEXT_SUFFIXES, file_anchor
from site_builder.markdown.renderer import CHAPTER_START, Document, Markdown
from site_builder.support.errors import BuildError, Place
from site_builder.support.files import is_left_out, read_text

# Only YAML's key: value lines make it front matter. Other text between two rules is the lesson's.
_FRONT_MATTER = re.compile(
    r"\A--- *\n[\w-]+:.*\n(?:(?:[\w-]+:.*|[ #-].*)?\n)*?--- *$", re.MULTILINE
)
# A Mac types a no-break space if Option is still down after #, and Chinese input a wide one.
_SPECIAL_SPACE = re.compile(r"^( *(?:#+|[-*+>]|\d+\.|!!!))[\xa0\u3000]", re.MULTILINE)


@dataclass(frozen=True)
class Chapter:
    title: Heading | None
    """None in a lesson that has no chapters."""
    html: Markup


@dataclass(frozen=True)
class Article:
    chapters: list[Chapter]
    contents: list[tuple[Heading, list[Heading]]]
    """The outermost headings, each with those one level below it."""

    @property
    def html(self) -> Markup:
        return Markup().join(chapter.html for chapter in self.chapters)


def text_files(folder: Path) -> list[Path]:
    """The lesson's files in reading order, in which 2-x.md comes before 10-x.md."""

    def order(path: Path) -> list[tuple[str, int]]:
        parts = re.findall(r"([0-9]+)|([^0-9])", path.name)
        return [(letter or "0", int(digits or 0)) for digits, letter in parts]

    def is_text(path: Path) -> bool:
        return path.suffix.lower() in TEXT_SUFFIXES and path.is_file() and not is_left_out(path)

    return sorted(filter(is_text, sorted(folder.iterdir())), key=order)


def render_article(folder: Path, markdown: Markdown, in_chapters: bool = False) -> Article:
    files = markdown.links.texts = text_files(folder)
    if not files:
        hint = "Add one, such as 01-start.md, or make a new folder with qlab init."
        raise BuildError("This folder has no Markdown file", folder, hint=hint)
    documents: dict[Path, Document] = {}
    for file in files:
        with markdown.mistakes.noted():
            documents[file] = Document(markdown, _text_of(file, in_chapters), Place(file))
    has_top_headings = any(document.has_top_heading for document in documents.values())
    for document in documents.values():
        if has_top_headings and not in_chapters:
            document.demote_headings()  # The page's own title is then its only h1.
        elif in_chapters and not has_top_headings:
            document.promote_first_heading()
    html = "".join(_with_anchor(file, text.render(in_chapters)) for file, text in documents.items())
    headings = [heading for document in documents.values() for heading in document.headings]
    return Article(_chapters(html, headings), _outline(headings))


def _text_of(file: Path, keeps_title: bool) -> str:
    """Front matter becomes empty lines, which keeps the numbers of the others."""
    text = _SPECIAL_SPACE.sub(r"\1 ", read_text(file))
    if not (front := _FRONT_MATTER.match(text)):
        return text
    rest = text[front.end() :]
    title = re.search(r"(?m)^title: *([\"']?)([^>|\s].*?)\1 *$", front[0])
    needs_heading = keeps_title and not rest.lstrip().startswith("# ")
    heading = f"# {title[2]}" if title and needs_heading else ""
    return heading + "\n" * front[0].count("\n") + rest


def _with_anchor(file: Path, html: str) -> str:
    """A link to a file that opens a chapter must lead into that chapter."""
    text = str(html).removeprefix(CHAPTER_START)
    anchor = Markup('<span id="{}"></span>\n').format(file_anchor(file))
    return f"{CHAPTER_START * (text != html)}{anchor}{text}"


def _chapters(html: str, headings: list[Heading]) -> list[Chapter]:
    opening, *texts = html.split(CHAPTER_START)
    if not texts:
        return [Chapter(None, Markup(opening))]
    titles = [heading for heading in headings if heading.opens_chapter]
    texts[0] = opening + texts[0]
    return [Chapter(title, Markup(text)) for title, text in zip(titles, texts, strict=True)]


def _outline(headings: list[Heading]) -> list[tuple[Heading, list[Heading]]]:
    in_chapters = any(heading.opens_chapter for heading in headings)
    outline: list[tuple[Heading, list[Heading]]] = []
    for heading in headings:
        if heading.opens_chapter if in_chapters else heading.level == 2:
            outline.append((heading, []))
        elif outline and heading.level <= min((h.level for h in outline[-1][1]), default=6):
            outline[-1][1].append(heading)
    return outline
