"""Finds formulas in text, however they are fenced, and leaves prices and brackets alone."""

import re
from typing import NamedTuple

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from site_builder.markdown.macros import definition_at
from site_builder.markdown.source import line_text, report_unclosed


class Found(NamedTuple):
    tex: str
    display: bool
    end: int


_LABEL = r"(?:[ ]*(?:\{\#(?P<label>[^\s{}]+)\}|\((?P<myst>[A-Za-z]+[-:_][\w:-]+)\)$))?"
_FORMS = re.compile(
    rf""" \$` (?P<quoted>[^`]+) `\$
        | \{{math\}}` (?P<role>[^`]+) `
        | \$\$ (?P<display>(?:\\.|[^$\\])+) \$\$ {_LABEL}
        | \$ (?P<dollars>(?:\\.|[^$`\\])+) \$
        | (?P<slashes>\\\\?) (?: \( (?P<round>[^`]+?) (?P=slashes) \)
                               | \[ (?P<square>[^`]+?) (?P=slashes) \] )
        | (?P<bare> \\begin\{{(?P<name>[A-Za-z]+\*?)\}} .*? \\end\{{(?P=name)\}}
                  | \\(?:eq)?ref\{{[^{{}}]+\}} )
        | (?<!\w) @(?P<quarto>eq-[\w-]*\w) | \{{eq\}}` (?P<reference>[^`]+) `""",
    re.VERBOSE | re.DOTALL,
)
_COMMAND = re.compile(r"\\[A-Za-z]")
_NOTATION = re.compile(r"\\[A-Za-z]|(?<!\\)[_^=<>+]")
_WORD = re.compile(r"(?<![A-Za-z{_^])(?!max|min|arg|log|exp|sum)[A-Za-z]{3}")


def formula_at(text: str, start: int, end: int) -> Found | None:
    if definition := definition_at(text[:end], start):
        return Found(text[start : definition.end], False, definition.end)
    match = _FORMS.match(text, start, end)
    if not match:
        return None
    if tex := match["dollars"]:
        before, after = text[max(0, start - 2) : start], text[match.end() : match.end() + 2]
        return Found(tex, False, match.end()) if _is_no_price(before, tex, after) else None
    if tex := match["round"] or match["square"]:
        tex = _unescaped(tex) if len(match["slashes"]) == 2 else tex
        is_maths = _is_no_aside(tex) if match["round"] else _is_no_citation(tex)
        return Found(tex, bool(match["square"]), match.end()) if is_maths else None
    if label := match["quarto"] or match["reference"]:
        return Found(rf"\eqref{{{label}}}", False, match.end())
    if tex := match["display"]:
        label = match["label"] or match["myst"]
        return Found(rf"{tex}\label{{{label}}}" if label else tex, True, match.end())
    return Found(
        match["quoted"] or match["role"] or match["bare"], bool(match["name"]), match.end()
    )


def _is_no_price(before: str, tex: str, after: str) -> bool:
    """Whether two single dollar signs hold a formula, as in $-$1, and not as in $5-$10."""
    if re.search(r"[A-Za-z0-9$]\Z", before) and not re.match(r"\\[A-Za-z]|[_^]", tex):
        return False
    opens_an_amount = bool(re.match(r" ?\.?\d", tex))
    if tex == tex.strip():
        if opens_an_amount:
            return not re.match(r"\w", after) or bool(_COMMAND.search(tex))
        return not (after[:1].isdigit() and " " in tex and not _COMMAND.search(tex))
    if tex[-1].isspace() and re.match(r"[\w\\]", after):
        return False  # The second sign opens something of its own.
    if _COMMAND.search(tex):
        return True
    is_amount = opens_an_amount and (tex[0] != " " or re.match(r" ?\d", after))
    follows_amount = re.search(r"\d ?\Z", before) and tex.rstrip()[-1:].isdigit()
    return bool(re.search(r"\w", tex)) and not (is_amount or follows_amount or _WORD.search(tex))


def _is_no_aside(tex: str) -> bool:
    r"""Not \(see above\)."""
    return not (re.fullmatch(r"[\w\s,.-]+", tex) and " " in tex.strip() and _is_prose(tex))


def _is_no_citation(tex: str) -> bool:
    r"""Not \[1\], \[sic\] or \[0, 1\]."""
    is_padded = tex[0].isspace() and tex[-1].isspace() and tex.strip() and not _is_prose(tex)
    return bool(is_padded or _NOTATION.search(tex) or re.match(r"[A-Za-z]\(.*\)$", tex))


def _is_prose(tex: str) -> bool:
    return bool(_WORD.search(tex)) and not _NOTATION.search(tex)


def _unescaped(tex: str) -> str:
    """Who doubles the delimiters' backslashes may have escaped what is between them, too."""
    if re.search(r"\\\\[A-Za-z]{2}", tex) and not re.search(r"(?<!\\)\\[A-Za-z]", tex):
        tex = tex.replace("\\\\", "\\")
    return re.sub(r"(?<!\\)\\([_*])", r"\1", tex.replace("\\" * 4, "\\" * 2))


def inline_maths(state: StateInline, silent: bool) -> bool:
    found = state.src[state.pos] in "$\\{@" and formula_at(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token = state.push("maths", "math", 0)
        token.content, token.block = found.tex, found.display
    state.pos = found.end
    return True


_CLOSERS = {"$$": "$$", "\\[": "\\]", "\\\\[": "\\\\]"}


def block_maths(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own, which may look like a list or a heading."""
    rows, last = [line_text(state, start)], start
    opener = next(filter(rows[0].startswith, _CLOSERS), None)
    if not opener or state.is_code_block(start):
        return False
    while _CLOSERS[opener] not in "\n".join(rows)[len(opener) :]:
        last += 1
        if last == end or (state.isEmpty(last) and rows[0] != opener):
            if rows[0] == opener and not silent:
                report_unclosed(state, start, f"End the formula with {_CLOSERS[opener]}.")
            return False
        rows.append(line_text(state, last))
    text = "\n".join(rows)
    # Here a $ may stand inside, as in \text{if $x$}.
    hidden = re.sub(r"(?<![$\\])\$(?!\$)", "\0", text)
    found = formula_at(hidden, 0, len(text))
    if not found or found.end < len(text):
        return False  # part of a paragraph
    if not silent:
        token = state.push("maths", "math", 0)
        token.content, token.map = found.tex.replace("\0", "$"), [start, last + 1]
        state.line = last + 1
    return True
