"""Turns Markdown into HTML, knowing the line that each piece came from."""

import re
from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup, escape

from qengine.text.wording import _
from site_builder.markdown.anchors import Anchors, Heading
from site_builder.markdown.callouts import KINDS
from site_builder.markdown.code import highlight, is_language
from site_builder.markdown.directives import Block, Call, Directive, Registry
from site_builder.markdown.images import prepare_image
from site_builder.markdown.links import Links
from site_builder.markdown.maths import Formulas, tex_for_text
from site_builder.markdown.raw_html import RawHtml
from site_builder.markdown.source import ATTRIBUTES, read_attributes, read_options
from site_builder.markdown.syntax import INLINE_DIRECTIVE, parser
from site_builder.markdown.videos import PLAYER, is_video, read_player
from site_builder.support.errors import Mistakes, Place

CHAPTER_START = "<!--\0-->"  # The parser has removed this character from the source.
_HEADING_ATTRIBUTES = re.compile(rf"\s*{ATTRIBUTES}$")


class Markdown:
    """What all the texts of one page share: directives, formulas, links and mistakes."""

    def __init__(self, warn: Callable[[Place, str], None], mistakes: Mistakes) -> None:
        self.mistakes = mistakes
        self.registry = Registry()
        self.formulas = Formulas(mistakes)
        self.anchors = Anchors(mistakes)
        self.links = Links(self.anchors, warn)
        self.footnote_count = 0
        self.registry.add(Block("video", self._video))

    def _video(self, call: Call) -> Markup:
        address, _space, title = call.text.partition(" ")
        if not address:
            raise call.error("This video has no address", "Write ::video <address> <title>.")
        title = title.strip().removeprefix("title=").strip('"')
        return self.links.video(address, title, call.place)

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


class Document:
    """One parsed text."""

    def __init__(self, page: Markdown, text: str, place: Place, inline: bool = False) -> None:
        self._page, self._start = page, place
        self._env: dict[str, Any] = {
            "place": place,
            "registry": page.registry,
            "mistakes": page.mistakes,
        }
        self._tokens = (parser().parseInline if inline else parser().parse)(text, self._env)
        self._raw_html = RawHtml(place, page.links.resolve, page.mistakes)
        self.headings: list[Heading] = []
        """Those outside directives and quotes, once rendered."""

    @property
    def has_top_heading(self) -> bool:
        return any(token.tag == "h1" for token in self._tokens)

    def demote_headings(self) -> None:
        for token in self._tokens:
            if token.type.startswith("heading_"):
                token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"

    def promote_first_heading(self) -> None:
        tags = [t for t in self._tokens if t.type.startswith("heading_") and t.level == 0]
        for token in tags[:2]:
            token.tag = "h1"

    def render(self, marks_chapters: bool = False) -> Markup:
        bodies: list[list[Token]] = [[]]
        place = self._start
        for token in self._tokens:
            place = self._start.below(token.map[0]) if token.map else place
            if token.type == "container_open":
                bodies.append([])
                continue
            opens_top_heading = (token.type, token.tag, token.level) == ("heading_open", "h1", 0)
            if marks_chapters and opens_top_heading and not self._raw_html.is_inside_a_tag:
                bodies[0].append(Token("html_inline", "", 0, content=CHAPTER_START))
                token.meta["opens_chapter"] = True
            with self._page.mistakes.noted():
                if token.type == "container_close":
                    self._prepare_container(token, self._html(bodies.pop()), place)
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

    def _prepare_container(self, token: Token, body: Markup, place: Place) -> None:
        call = Call(token.info, token.content, place, body, token.meta.get("body_text", ""))
        _replace(token, body)  # If the directive fails, its body's links are still checked.
        if callout := token.meta.get("callout"):
            title = self._page.inline(callout.title or "", place)
            _replace(token, f"{callout.html(title, body)}\n")
        elif call.name:
            _replace(token, f"{self._page.registry.run(call, inline=False)}\n")

    def _prepare_block(self, token: Token, place: Place) -> None:
        match token.type:
            case "maths" | "amsmath":
                _replace(token, self._page.maths(token.content, place, display=True))
            case "fence" | "code_block":
                _replace(token, self._fence(token.info, token.content, place))
            case "html_block":
                token.content = self._checked_html(token.content, place)
            case "table_open":
                _replace(token, '<div class="table-scroll" tabindex="0"><table>\n')
            case "table_close":
                _replace(token, "</table></div>\n")
            case "list_item_open" if "checked" in token.meta:
                done = token.meta["checked"]
                box = Markup('<li class="task"><input type="checkbox" disabled{} aria-label="{}"> ')
                _replace(token, box.format(" checked" * done, _("Done") if done else _("To do")))
            case "footnote_block_open":
                notes = f'<ol class="footnotes-list" start="{self._page.footnote_count + 1}">\n'
                _replace(token, f'<hr class="footnotes-sep">\n<section class="footnotes">\n{notes}')
            case "footnote_open" | "footnote_anchor":
                token.meta["id"] += self._page.footnote_count

    def _fence(self, info: str, text: str, place: Place) -> Markup:
        """Quarto writes a language as {python}, Pandoc as {.python}, MyST as {code} python."""
        language, *rest = re.findall(r"[\w+#-]+", info.lower()) or [""]
        options: dict[str, str] = {}
        if re.match(r"\s*\{\w", info):
            lines = text.split("\n")
            options, used = read_options(lines)
            text, place = "\n".join(lines[used:]), place.below(used)
            if language in ("code", "code-block", "code-cell"):
                language, text = next(iter(rest), ""), text.lstrip("\n")
            elif language != "math" and not is_language(language):
                hint = "Write its content in Markdown; an image is ![description](file.png)."
                raise place.below(-used).error(f"The page has no such block: {info.strip()}", hint)
        if language != "math":
            return highlight(text, language)
        label = rf"\label{{{options['label']}}}" if "label" in options else ""
        return self._page.maths(text + label, place.below(1), display=True)

    def _checked_html(self, html: str, place: Place) -> str:
        def card(player: re.Match[str]) -> str:
            video = read_player(player[0])
            cards.append(self._page.links.video(*video, place) if video else "")
            return f"\0{len(cards) - 1}\0" + "\n" * player[0].count("\n") if video else player[0]

        cards: list[str] = []
        html = self._raw_html.checked(PLAYER.sub(card, html), place)
        return re.sub(r"\0(\d+)\0", lambda number: str(cards[int(number[1])]), html)

    def _prepare_inline(self, token: Token, parent: Token | None, place: Place) -> None:
        children = token.children or []
        if parent and parent.type == "heading_open":
            self._prepare_heading(parent, children, place)
        elif parent and parent.type == "alert_title_open":
            children[0].content = _(KINDS[children[0].content.lower()][1])
        else:
            self._prepare_phrase(children, place)

    def _prepare_heading(self, opening: Token, children: list[Token], place: Place) -> None:
        explicit = None
        last = children[-1] if children else None
        if last and last.type == "text" and (match := _HEADING_ATTRIBUTES.search(last.content)):
            explicit = read_attributes(match[0]).get("id")
            last.content = last.content[: match.start()]
        words = (child for child in children if child.type in ("text", "code_inline", "maths"))
        anchor = self._page.anchors.new_id("".join(w.content for w in words), explicit, place)
        opening.attrSet("id", anchor)
        self._prepare_phrase(children, place)
        # The contents list wraps the title in a link of its own.
        title = [child for child in children if not child.type.startswith(("link_", "footnote_"))]
        html = self._html([Token("inline", "", 0, children=title)])
        heading = self._page.anchors.headings[anchor] = Heading(
            int(opening.tag[1]), anchor, html, place, "opens_chapter" in opening.meta
        )
        if opening.level == 0:
            self.headings.append(heading)

    def _prepare_phrase(self, tokens: list[Token], place: Place) -> None:
        for token, following in zip_longest(tokens, tokens[1:]):
            line_breaks = token.content.count("\n") + token.type.endswith("break")
            with self._page.mistakes.noted():
                self._prepare_piece(token, following, place)
            place = place.below(line_breaks)

    def _prepare_piece(self, token: Token, following: Token | None, place: Place) -> None:
        match token.type:
            case "maths":
                _replace(token, self._page.maths(token.content, place, display=token.block))
            case "inline_directive":
                _replace(token, escape(self._page.call_inline(token.info, token.content, place)))
            case "html_inline":
                token.content = self._checked_html(token.content, place)
            case "image" if is_video(address := str(token.attrs["src"])):
                _take_attributes(following)
                _replace(token, self._page.links.video(address, token.content, place))
            case "image":
                prepare_image(token, _take_attributes(following), place)
            case "link_open":
                token.attrSet("href", self._page.links.resolve(str(token.attrs["href"]), place))
            case "link_close":
                _take_attributes(following)
            case "footnote_ref":
                token.meta["id"] += self._page.footnote_count
            case "foreign":
                hint = f"{token.info} To show it as it is, put it in `backticks`."
                raise place.error(f"The page cannot show {token.content[:60]}", hint)
            case "text" if token.content.count(":") > 1:
                token.content = _with_emoji(token.content)


def _replace(token: Token, html: str) -> None:
    token.type, token.content = "html_inline", str(html)


def _take_attributes(text: Token | None) -> dict[str, str]:
    """Those in braces at the start of `text`, which loses them."""
    found = text and text.type == "text" and re.match(ATTRIBUTES, text.content)
    if not text or not found:
        return {}
    text.content = text.content[found.end() :]
    return read_attributes(found[0])


def _with_emoji(text: str) -> str:
    from rich.emoji import Emoji  # a large table that few lessons need

    return re.sub(r"(?<!\w):[\w+-]+:(?!\w)", lambda code: Emoji.replace(code[0]), text)
