"""TeX to MathML. Formulas are gathered first, so that one run of Temml renders them all."""

import re
from typing import Any, TypeVar, cast

from markupsafe import Markup

from qengine.text.errors import closest
from site_builder.support.cache import cached, fingerprint
from site_builder.support.errors import BuildError, Place
from site_builder.support.toolchain import WEB, run_script, toolchain_key

T = TypeVar("T")

TERMS = ("old", "reward", "next", "target")
_SCRIPT = "build/maths.ts"
_PLACEHOLDER = re.compile(r"<math data-pending=(\d+)></math>([,.;:?!)]*)")


def tex_for_text(text: str) -> str:
    """A computed value as it has to be written inside a formula."""
    if re.fullmatch(r"[-−+]?[\d.,]+%?", text):
        return text.replace("−", "-").replace(",", "{,}").replace("%", r"\%")
    return r"\text{" + re.sub(r"[%$#&_{}]", r"\\\g<0>", text) + "}"


class Formulas:
    def __init__(self) -> None:
        self._numbers: dict[tuple[str, bool], int] = {}
        self._places: list[Place] = []
        self._mathml: list[str] = []
        self.css = ""
        """The style rules that the rendered formulas need."""

    def add(self, tex: str, display: bool, place: Place) -> Markup:
        """A placeholder, which `fill_in` replaces."""
        number = self._numbers.setdefault((tex, display), len(self._numbers))
        if number == len(self._places):
            self._places.append(place)
        html = f"<math data-pending={number}></math>"
        return Markup(f'<span class="formula" tabindex="0">{html}</span>' if display else html)

    def fill_in(self, value: T) -> T:
        """A text, or JSON-like data, with MathML for every placeholder."""
        if len(self._mathml) < len(self._numbers):
            self._render()
        if isinstance(value, str):
            return cast(T, type(value)(_PLACEHOLDER.sub(self._formula, value)))
        if isinstance(value, dict):
            return cast(T, {key: self.fill_in(item) for key, item in value.items()})
        if isinstance(value, list | tuple):
            return cast(T, [self.fill_in(item) for item in value])
        return value

    def _formula(self, placeholder: re.Match[str]) -> str:
        mathml, punctuation = self._mathml[int(placeholder[1])], placeholder[2]
        # Browsers would break the line between a formula and its comma.
        return f'<span class="unbroken">{mathml}{punctuation}</span>' if punctuation else mathml

    def _render(self) -> None:
        done = len(self._mathml)
        formulas = list(self._numbers)[done:]
        request = {"formulas": formulas, "terms": TERMS}
        key = [toolchain_key(), fingerprint(WEB / _SCRIPT), request]
        reply = cached("maths", key, lambda: run_script(_SCRIPT, request))
        self.css = reply["css"]
        for (tex, _), place, result in zip(
            formulas, self._places[done:], reply["results"], strict=True
        ):
            if "error" in result:
                raise _tex_error(tex, place, result, reply["commands"])
            self._mathml.append(result["mathml"])


def _tex_error(tex: str, place: Place, result: dict[str, Any], commands: list[str]) -> BuildError:
    reason = re.split(r" at (?:position|end of input)", result["error"].strip())[0]
    hint = "Check the braces, or write \\$ for a dollar sign."
    position = result["position"]
    if unknown := re.match(r"Unsupported function name: (\\\w+)", reason):
        reason, position = f"unknown command {unknown[1]}", max(tex.find(unknown[1]), 0)
        match = closest(unknown[1], [*commands, *(f"\\{term}" for term in TERMS)])
        hint = f"Did you mean {match}?" if match else "Use a command that Temml supports."
    line = tex.count("\n", 0, position)
    shown = tex.split("\n")[line].strip() or " ".join(tex.split())
    return place.below(line).error(f"Bad TeX in ${shown[:60]}$: {reason}", hint)
