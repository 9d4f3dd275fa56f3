"""Notes, tips and warnings, as GitHub, MkDocs, Quarto, MyST and Docusaurus write them."""

import re
from dataclasses import dataclass

from markupsafe import Markup

from qengine.text.wording import _, translatable
from site_builder.markdown.source import ATTRIBUTES, read_attributes, read_options

_TITLES_BY_TONE = {
    "note": [
        translatable("Note"),
        translatable("Info"),
        translatable("Abstract"),
        translatable("Summary"),
        translatable("See also"),
        translatable("Question"),
        translatable("Example"),
        translatable("Exercise"),
        translatable("Solution"),
        translatable("Quote"),
        translatable("Remark"),
        translatable("Proof"),
    ],
    "important": [
        translatable("Important"),
        translatable("Definition"),
        translatable("Theorem"),
        translatable("Lemma"),
    ],
    "tip": [translatable("Tip"), translatable("Hint"), translatable("Success")],
    "warning": [translatable("Warning"), translatable("Attention")],
    "caution": [
        translatable("Caution"),
        translatable("Danger"),
        translatable("Error"),
        translatable("Failure"),
        translatable("Bug"),
    ],
}
KINDS = {
    title.lower().replace(" ", ""): (tone, title)
    for tone, titles in _TITLES_BY_TONE.items()
    for title in titles
} | dict.fromkeys(["admonition", "callout", "dropdown"], ("note", "Note"))


@dataclass(frozen=True)
class Callout:
    kind: str
    title: str | None = None
    """Markdown. None stands for the kind's own title, and "" for none."""
    is_open: bool | None = None
    """None unless the reader can fold it."""
    id: str | None = None

    def html(self, title: Markup, body: Markup) -> Markup:
        tone, name = KINDS.get(self.kind, ("note", self.kind.capitalize()))
        heading = title or _(name.replace("{", "{{").replace("}", "}}"))
        attributes = Markup('class="markdown-alert markdown-alert-{}"').format(tone)
        if self.id:
            attributes += Markup(' id="{}"').format(self.id)
        if self.is_open is not None:
            return Markup(
                '<details {}{}>\n<summary class="markdown-alert-title">{}</summary>\n{}</details>'
            ).format(attributes, " open" * self.is_open, heading, body)
        if self.title != "":
            body = Markup('<p class="markdown-alert-title">{}</p>\n').format(heading) + body
        return Markup("<div {}>\n{}</div>").format(attributes, body)


def read_callout(opening: str, lines: list[str]) -> tuple[Callout, int] | None:
    """From what follows ::: or ```, and the body's lines. Also gives how many of those it used."""
    if re.fullmatch(ATTRIBUTES, opening):
        return _quarto(read_attributes(opening), lines)
    found = re.fullmatch(r"\{?(?:callout-|prf:)?([A-Za-z]+)\}?(?:\[(.*)\]|\s+(.*))?", opening)
    if not found or found[1].lower() not in KINDS:
        return None
    options, used = read_options(lines)
    kind, classes = found[1].lower(), options.get("class", "").split()
    is_open = "open" in options if "dropdown" in [kind, *classes] else None
    kind = next((name for name in classes if name in KINDS and name != "dropdown"), kind)
    title = (found[2] or found[3] or "").strip().strip('"') or None
    return Callout(kind, title, is_open, options.get("name") or options.get("label")), used


def _quarto(attributes: dict[str, str], lines: list[str]) -> tuple[Callout, int] | None:
    prefixes = {"thm": "theorem", "lem": "lemma", "def": "definition", "exm": "example"}
    names = [name.removeprefix("callout-") for name in attributes["class"].split()]
    names.append(prefixes.get(attributes.get("id", "")[:3], ""))
    kind = next((name for name in names if name in KINDS), None)
    if not kind:
        return None
    title, used = attributes.get("title"), 0
    first = next((at for at, line in enumerate(lines) if line), 0)
    if not title and lines and (heading := re.match(r"#+ +(.*)", lines[first])):
        title, used = heading[1], first + 1
    is_open = {"true": False, "false": True}.get(attributes.get("collapse", ""))
    return Callout(kind, title, is_open, attributes.get("id")), used
