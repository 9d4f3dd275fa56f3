"""Turns Markdown into HTML, knowing the line that each piece came from."""

import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it.token import Token
from markupsafe import Markup, escape

from qengine.text.wording import _
from site_builder.markdown.anchors import Anchors, Heading
from site_builder.markdown.code import highlight
from site_builder.markdown.directives import Call, Directive, Registry
from site_builder.markdown.images import inline_image
from site_builder.markdown.maths import Formulas, tex_for_text
from site_builder.markdown.raw_html import RawHtml
from site_builder.markdown.syntax import INLINE_DIRECTIVE, parser
from site_builder.support.errors import Place, suggest

_EXPLICIT_ID = re.compile(r"\s*\{\s*#([^\s{}=\"]+)\s*\}$")


class Markdown:
    """What all the texts of one page share: directives, formulas and anchors."""

    def __init__(self, warn: Callable[[Place, str], None]) -> None:
        self.warn = warn
        self.registry = Registry()
        self.formulas = Formulas()
        self.anchors = Anchors()
        self.chapter_ids: dict[str, str] = {}
        """For each Markdown file's name, the id at which its text starts."""
        self.footnote_count = 0
        self.lab_links: list[tuple[str, Place]] = []
        """The fragments of the links that set up the lab."""

    def register(self, directives: Iterable[Directive]) -> None:
        for directive in directives:
            self.registry.add(directive)

    def block(self, text: str, place: Place) -> Markup:
        """Paragraphs, lists and the like, from a text that starts at `place`."""
        return Document(self, text, place).render()

    def inline(self, text: str, place: Place) -> Markup:
        """A phrase, with no paragraph around it."""
        return Document(self, text.strip(), place, inline=True).render()

    def maths(self, tex: str, place: Place, display: bool = False) -> Markup:
        def computed(match: re.Match[str]) -> str:
            where = place.below(tex.count("\n", 0, match.start()))
            text = self.call_inline(match["name"], match["arguments"], where)
            if isinstance(text, Markup):
                message = f'"{match["name"]}" cannot stand inside a formula'
                raise where.error(message, "Move it outside the $ signs.")
            return tex_for_text(text)

        return self.formulas.add(INLINE_DIRECTIVE.sub(computed, tex), display, place)

    def call_inline(self, name: str, arguments: str, place: Place) -> str:
        return self.registry.run(Call(name, arguments.strip(), place, Markup(), ""), inline=True)

    def link(self, address: str, place: Place) -> str:
        """Where a link leads once all the files are one page."""
        if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:|//", address):
            return address
        parts = urlsplit(address)
        name, fragment = unquote(parts.path).removeprefix("./"), parts.fragment
        if name.endswith(".md") and "/" not in name:
            if name not in self.chapter_ids:
                hint = suggest(name, self.chapter_ids)
                raise place.error(f'This link leads nowhere: "{name}"', hint)
            fragment = fragment or self.chapter_ids[name]
        elif name:
            self.warn(place, f'"{name}" is not part of the page. Publish it beside index.html.')
            return address
        if "=" in fragment:
            self.lab_links.append((fragment, place))
        else:
            self.anchors.expect(fragment, place)
        return f"#{fragment}"


class Document:
    """One parsed text."""

    def __init__(self, page: Markdown, text: str, place: Place, inline: bool = False) -> None:
        self._page, self._start = page, place
        self._env: dict[str, Any] = {"place": place, "registry": page.registry}
        self._tokens = (parser().parseInline if inline else parser().parse)(text, self._env)
        self._raw_html = RawHtml(place, page.link)
        self._demotion = 0
        self.headings: list[Heading] = []
        """Those outside directives and quotes, once rendered."""

    @property
    def has_top_heading(self) -> bool:
        return any(token.tag == "h1" for token in self._tokens)

    def render(self, demote_headings: bool = False) -> Markup:
        self._demotion = int(demote_headings)
        bodies: list[list[Token]] = [[]]
        for token in self._tokens:
            place = self._start.below(token.map[0]) if token.map else self._start
            if token.type == "directive_open":
                bodies.append([])
                continue
            if token.type == "directive_close":
                body = self._html(bodies.pop())
                call = Call(token.info, token.content, place, body, token.meta["body_text"])
                _replace(token, f"{self._page.registry.run(call, inline=False)}\n")
            elif token.type == "inline":
                self._prepare_inline(token, bodies[-1][-1] if bodies[-1] else None, place)
            else:
                self._prepare_block(token, place)
            bodies[-1].append(token)
        self._raw_html.finish()
        self._page.footnote_count += len(self._env.get("footnotes", {}).get("list", ()))
        return self._html(bodies[0])

    def _html(self, tokens: list[Token]) -> Markup:
        return Markup(parser().renderer.render(tokens, parser().options, self._env))

    def _prepare_block(self, token: Token, place: Place) -> None:
        language = next(iter(token.info.lower().split()), "")
        match token.type:
            case "maths":
                _replace(token, self._page.maths(token.content, place, display=True))
            case "fence" if language == "math":
                _replace(token, self._page.maths(token.content, place.below(1), display=True))
            case "fence" | "code_block":
                _replace(token, highlight(token.content, language))
            case "html_block":
                token.content = self._raw_html.checked(token.content, place)
            case "table_open":
                _replace(token, '<div class="table-scroll" tabindex="0"><table>\n')
            case "table_close":
                _replace(token, "</table></div>\n")
            case "heading_open" | "heading_close":
                token.tag = f"h{min(int(token.tag[1]) + self._demotion, 6)}"
            case "list_item_open" if "checked" in token.meta:
                done = token.meta["checked"]
                box = Markup('<li class="task"><input type="checkbox" disabled{} aria-label="{}"> ')
                _replace(token, box.format(" checked" * done, _("Done") if done else _("To do")))
            case "footnote_open" | "footnote_anchor":
                token.meta["id"] += self._page.footnote_count

    def _prepare_inline(self, token: Token, parent: Token | None, place: Place) -> None:
        children = token.children or []
        if parent and parent.type == "heading_open":
            self._prepare_heading(parent, children, place)
        elif parent and parent.type == "alert_title_open":
            children[0].content = _alert_title(children[0].content)
        else:
            self._prepare_phrase(children, place)

    def _prepare_heading(self, opening: Token, children: list[Token], place: Place) -> None:
        explicit = None
        last = children[-1] if children else None
        if last and last.type == "text" and (match := _EXPLICIT_ID.search(last.content)):
            explicit, last.content = match[1], last.content[: match.start()]
        words = (child for child in children if child.type in ("text", "code_inline", "maths"))
        anchor = self._page.anchors.new_id("".join(w.content for w in words), explicit, place)
        opening.attrSet("id", anchor)
        self._prepare_phrase(children, place)
        # The contents list wraps the title in a link of its own.
        title = [child for child in children if not child.type.startswith(("link_", "footnote_"))]
        html = self._html([Token("inline", "", 0, children=title)])
        heading = self._page.anchors.headings[anchor] = Heading(
            int(opening.tag[1]), anchor, html, place
        )
        if opening.level == 0:
            self.headings.append(heading)

    def _prepare_phrase(self, tokens: list[Token], place: Place) -> None:
        for token in tokens:
            line_breaks = token.content.count("\n") + token.type.endswith("break")
            match token.type:
                case "maths":
                    _replace(token, self._page.maths(token.content, place, display=token.block))
                case "inline_directive":
                    _replace(
                        token, escape(self._page.call_inline(token.info, token.content, place))
                    )
                case "html_inline":
                    token.content = self._raw_html.checked(token.content, place)
                case "image":
                    token.attrSet("src", inline_image(str(token.attrs["src"]), place))
                case "link_open":
                    token.attrSet("href", self._page.link(str(token.attrs["href"]), place))
                case "footnote_ref":
                    token.meta["id"] += self._page.footnote_count
                case "text" if token.content.count(":") > 1:
                    token.content = _with_emoji(token.content)
            place = place.below(line_breaks)


def _replace(token: Token, html: str) -> None:
    token.type, token.content = "html_inline", str(html)


def _alert_title(english: str) -> str:
    return {
        "Note": _("Note"),
        "Tip": _("Tip"),
        "Important": _("Important"),
        "Warning": _("Warning"),
        "Caution": _("Caution"),
    }[english]


def _with_emoji(text: str) -> str:
    from rich.emoji import Emoji  # a large table that few lessons need

    return re.sub(r"(?<!\w):[\w+-]+:(?!\w)", lambda code: Emoji.replace(code[0]), text)
