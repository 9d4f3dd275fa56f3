"""The parser's rules for blocks with a body: directives and callouts."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.admon.index import admonition

from site_builder.markdown.callouts import Callout, read_callout
from site_builder.markdown.source import line_text, report, report_unclosed

_COLONS = re.compile(r"(:{2,})\s*((?:([A-Za-z][\w-]*)(?:\s+(.*)|\[.*\])?|\{.*?))(?:\s+:{3,})?")
_CODE_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")


def colon_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    match = _COLONS.fullmatch(line_text(state, start))
    if not match or state.is_code_block(start):
        return False
    if silent:
        return True
    colons, opening, name, arguments = match.groups("")
    last = start if colons == "::" else _closing_line(state, start, end, name)
    directive = state.env["registry"].blocks.get(name)
    if directive or not _callout(state, opening, start, last):
        if not name:
            hint = "Remove its two ::: lines, or make it a callout such as ::: {.callout-note}."
            report(state, start, f"The page has no such block: {opening}", hint)
        parses_body = not directive.raw if directive else not name
        token = _container(state, start, start + 1 if parses_body else last, last)
        token.info, token.content = name, arguments
        token.meta["body_text"] = state.getLines(start + 1, last, state.sCount[start], True)
    return True


def fenced_callout(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MyST's ```{note}."""
    text = line_text(state, start)
    fence = _CODE_FENCE.match(text)
    opening = text[fence.end() :].strip() if fence else ""
    if not fence or not re.match(r"\{\w", opening) or state.is_code_block(start):
        return False
    ends = (line for line in range(start + 1, end) if _closes(line_text(state, line), fence[0]))
    return not silent and _callout(state, opening, start, next(ends, end))


def indented_callout(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MkDocs' !!! note and ??? note."""
    if not re.match(r"(!!!|\?\?\?\+?) +[A-Za-z]", line_text(state, start)):
        return False
    first = len(state.tokens)
    if not admonition(state, start, end, silent):
        return False
    if not silent:
        opening, closing = state.tokens[first], state.tokens[-1]
        kind, title = opening.meta["tag"], opening.content
        if title:
            del state.tokens[first + 1 : first + 4]
        if len(state.tokens) == first + 2 and state.line < end and '"' not in opening.info:
            report(state, start, "This callout has no body", "Indent its text by four spaces.")
        is_open = {"???": False, "???+": True}.get(opening.markup)
        opening.type, closing.type, closing.map = "container_open", "container_close", opening.map
        closing.meta["callout"] = Callout(kind, None if title == kind.title() else title, is_open)
    return True


def myst_target(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    match = re.fullmatch(r"\(([\w:.-]+)\)=", line_text(state, start))
    if not match or silent or state.is_code_block(start):
        return False
    hint = f"End the heading with {{#{match[1]}}} instead."
    report(state, start, f"The page cannot show {match[0]}", hint)
    state.line = start + 1
    return True


def _callout(state: StateBlock, opening: str, start: int, last: int) -> bool:
    found = read_callout(opening, [line_text(state, line) for line in range(start + 1, last)])
    if found:
        _container(state, start, start + 1 + found[1], last).meta["callout"] = found[0]
    return bool(found)


def _container(state: StateBlock, start: int, body: int, last: int) -> Token:
    """Parse the lines from `body` up to `last`. The closing token says what holds them."""
    state.push("container_open", "", 1)
    line_max, state.lineMax = state.lineMax, last  # no paragraph runs on past the body
    state.md.block.tokenize(state, body, last)
    state.lineMax = line_max
    token = state.push("container_close", "", -1)
    token.map, state.line = [start, last + 1], min(last + 1, line_max)
    return token


def _closes(text: str, fence: str) -> bool:
    return text.startswith(fence) and not text.strip(fence[0])


def _closing_line(state: StateBlock, start: int, end: int, name: str) -> int:
    depth, open_fence = 0, ""
    for line in range(start, end):
        text = line_text(state, line)
        if open_fence:
            open_fence = "" if _closes(text, open_fence) else open_fence
        elif fence := _CODE_FENCE.match(text):
            open_fence = fence[0]
        elif text.startswith(":::"):
            depth += 1 if text.strip(":") else -1
            if depth == 0:
                return line
    no_body = f" or, for no body, write ::{name}" if name else ""
    report_unclosed(state, start, f"End it with a line :::{no_body}.")
    return start
