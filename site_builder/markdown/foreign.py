"""Other tools' syntax that the page cannot show. It is refused, with what to write instead."""

import re

from markdown_it.rules_inline import StateInline

_LATEX = {
    "section|subsection|subsubsection|chapter|paragraph": "Write a heading: ## Title.",
    "textbf": "Write **bold**.",
    "textit|emph": "Write *italics*.",
    "texttt": "Write `code`.",
    "url|href": "Write [text](address).",
    "includegraphics": "Write ![description](file.png).",
    "footnote": "Write ^[the note].",
    "cite[pt]?": "Write the citation out, or make it a footnote.",
    "label": "Put it inside its formula, or end a heading with {#name}.",
    "begin": r"End it with its \end, with no empty line between, or put it on a line of its own.",
    "(?:re)?newcommand|DeclareMathOperator": "Check its braces, and keep it in one paragraph.",
}
_FIXES = {
    **{rf"\\(?:{names})\*?(?:\[[^]]*\])?\{{[^}}\n]*\}}?": fix for names, fix in _LATEX.items()},
    r"\[\^[\w-]+\]": "Add its note to this file, on a line that starts with the same and a colon.",
    r"\[-?@[\w:-]+[^]\n]*\]": "Write the citation out, or make it a footnote.",
    r"(?<!\w)@(?:fig|tbl|sec|thm)-[\w-]+": "Write a link: [the figure](#fig-name).",
    r"\{(?:ref|numref|doc|cite|term)\}`[^`]*`": "Write a link: [text](#name).",
    r"\[[^][\n]*\]\{[.#][^}\n]*\}": 'Write <span class="name">text</span>, or only the text.',
    r"\[TOC\]": "Remove it: the page has its own contents.",
    r"\{\{<[^\n]*?>\}\}": "Remove the shortcode, or write out what it stands for.",
    r'(?m:^)=== "[^"\n]*"': "Give each tab a heading, and do not indent its text.",
}
_PATTERNS = {re.compile(pattern): fix for pattern, fix in _FIXES.items()}


def foreign_syntax(state: StateInline, silent: bool) -> bool:
    if silent or state.src[state.pos] not in "\\[@{=":
        return False
    for pattern, fix in _PATTERNS.items():
        found = pattern.match(state.src, state.pos, state.posMax)
        if found and not state.linkLevel and state.src[found.end() : found.end() + 1] != "(":
            token = state.push("foreign", "", 0)
            token.content, token.info, state.pos = found[0], fix, found.end()
            return True
    return False
