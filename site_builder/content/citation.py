"""How to cite the page, as a line of text and as BibTeX."""

import re
import unicodedata

from site_builder.content.site import Site

_TEX_WORDS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


def plain_citation(site: Site) -> str:
    year = f"({site.year})" if site.year else ""
    authors = ", ".join(site.authors)
    parts = [f"{authors} {year}", site.title] if authors else [f"{site.title} {year}"]
    sentences = (part.strip() + "." * (part.strip()[-1] not in ".?!") for part in parts)
    return " ".join([*sentences, site.url]).strip()


def bibtex(site: Site) -> str:
    fields = {
        "author": " and ".join(map(_tex, site.authors)),
        "title": f"{{{_tex(site.title)}}}",  # the inner braces keep the capitals
        "year": site.year,
        "url": site.url,
    }
    letters = unicodedata.normalize("NFKD", site.title).lower()
    key = (re.sub("[^a-z0-9]", "", letters)[:24] or "lesson") + str(site.year or "")
    rows = "".join(f",\n  {name} = {{{value}}}" for name, value in fields.items() if value)
    return f"@misc{{{key}{rows}\n}}"


def _tex(text: str) -> str:
    return re.sub(r"[\\~^&%$#_{}]", lambda sign: _TEX_WORDS.get(sign[0], "\\" + sign[0]), text)
