"""The parser: GitHub's Markdown with rules for maths and directives."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.gfm import gfm_plugin

from site_builder.support.errors import BuildError

INLINE_DIRECTIVE = re.compile(
    r"""(?<![A-Za-z0-9:\\]) :(?P<name>[a-z][a-z0-9_-]+)
        \[ (?P<arguments> (?: "[^"]*" | \[[^][]*\] | [^]["] )* ) \]""",
    re.VERBOSE,
)
_BLOCK_DIRECTIVE = re.compile(r"(:{2,})\s*([A-Za-z][\w-]*)(?:\s+(.*))?")
_CODE_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")

# Single dollars hug their formula and do not touch a number, which leaves "$5 and $10" as text.
_MATHS = re.compile(
    r"""  \$` (?P<quoted>[^`]+) `\$
        | \$\$ (?P<display>(?:\\.|[^$\\])+) \$\$
        | (?<![A-Za-z0-9\\$]) \$ (?!\s) (?!\d[^$]*\$\w)
          (?P<plain>(?:\\.|[^$`\\])+) (?<!\s) \$ (?!\d)""",
    re.VERBOSE | re.DOTALL,
)
_CELL_SPAN = re.compile(
    rf"(?P<code>`[^`]*`) | {_MATHS.pattern} | {INLINE_DIRECTIVE.pattern}", re.VERBOSE
)
_HIDDEN_PIPE = "\0"  # the parser has removed this character from the source


@cache
def parser() -> MarkdownIt:
    """Parsing needs `place` and `registry` in its environment."""
    markdown = MarkdownIt("commonmark", {"xhtmlOut": False}).use(gfm_plugin)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    markdown.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    markdown.block.ruler.before("table", "maths", _block_maths, {"alt": interrupts})
    markdown.block.ruler.before("table", "directive", _block_directive, {"alt": interrupts})
    markdown.inline.ruler.after("text", "maths", _inline_maths)
    markdown.inline.ruler.after("text", "directive", _inline_directive)
    return markdown


def _inline_maths(state: StateInline, silent: bool) -> bool:
    match = _MATHS.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        token = state.push("maths", "math", 0)
        token.content = match["quoted"] or match["display"] or match["plain"]
        token.block = bool(match["display"])
    state.pos = match.end()
    return True


def _inline_directive(state: StateInline, silent: bool) -> bool:
    match = INLINE_DIRECTIVE.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        token = state.push("inline_directive", "", 0)
        token.info, token.content = match["name"], match["arguments"]
    state.pos = match.end()
    return True


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def _unclosed(state: StateBlock, line: int, hint: str) -> BuildError:
    error: BuildError = (
        state.env["place"]
        .below(line)
        .error(f"This block is never closed: {_line(state, line)}", hint)
    )
    return error


def _block_maths(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    opening = _line(state, start)
    if not opening.startswith("$$") or state.is_code_block(start):
        return False
    rows, last = [opening[2:]], start
    while "$$" not in rows[-1]:
        last += 1
        if last == end or (state.isEmpty(last) and opening != "$$"):
            if opening == "$$" and not silent:
                raise _unclosed(state, start, "End the formula with $$.")
            return False
        rows.append(_line(state, last))
    tex, _, rest = "\n".join(rows).partition("$$")
    if rest:
        return False  # part of a paragraph
    if not silent:
        token = state.push("maths", "math", 0)
        token.content, token.map = tex, [start, last + 1]
        state.line = last + 1
    return True


def _block_directive(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    match = _BLOCK_DIRECTIVE.fullmatch(_line(state, start))
    if not match or state.is_code_block(start):
        return False
    if silent:
        return True
    colons, name, arguments = match.groups("")
    last = start if colons == "::" else _closing_line(state, start, end, name)
    state.push("directive_open", "", 1)
    directive = state.env["registry"].blocks.get(name)
    body_text = state.getLines(start + 1, last, state.sCount[start], True)
    if directive and not directive.raw:
        line_max, state.lineMax = state.lineMax, last  # no paragraph runs on past the body
        state.md.block.tokenize(state, start + 1, last)
        state.lineMax = line_max
    token = state.push("directive_close", "", -1)
    token.info, token.content, token.map = name, arguments, [start, last + 1]
    token.meta["body_text"] = body_text
    state.line = last + 1
    return True


def _closing_line(state: StateBlock, start: int, end: int, name: str) -> int:
    depth, open_fence = 0, ""
    for line in range(start, end):
        text = _line(state, line)
        if open_fence:
            if text.startswith(open_fence) and not text.strip(open_fence[0]):
                open_fence = ""
        elif fence := _CODE_FENCE.match(text):
            open_fence = fence[0]
        elif text.startswith(":::"):
            depth += 1 if text.strip(":") else -1
            if depth == 0:
                return line
    raise _unclosed(state, start, f"End it with a line ::: or, for no body, write ::{name}.")


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The standard rule, except that a bar inside maths, as in P(s'|s), does not end the cell."""
    source, first_token = state.src, len(state.tokens)
    if "table_source" not in state.env:
        rows = (_CELL_SPAN.sub(_hide_pipes, row) for row in source.split("\n"))
        state.env["table_source"] = "\n".join(rows)
    state.src = state.env["table_source"]
    found = table(state, start, end, silent)
    state.src = source
    for token in state.tokens[first_token:]:
        token.content = token.content.replace(_HIDDEN_PIPE, "|")
    return found


def _hide_pipes(span: re.Match[str]) -> str:
    return span[0] if span["code"] else re.sub(r"(?<!\\)\|", _HIDDEN_PIPE, span[0])
