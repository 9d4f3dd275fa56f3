"""Grids and charts as SVG, drawn at build time by the lab's own drawing code."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from site_builder.support.cache import cached, digest, fingerprint
from site_builder.support.toolchain import WEB, run_script, toolchain_key

CHARTS = ("reward", "steps", "value", "error", "policy")
Request = dict[str, Any]

_MARGIN = 16
_CELL = 84
_WIDEST = 680


def grid_figure(frame: Mapping[str, Any], label: str = "", width: int = _WIDEST) -> Request:
    """The frame's grid, no wider than `width`. `label` is read out in place of the image."""
    picture = frame["grid"]
    rows, columns = len(picture["rows"]), len(picture["rows"][0])
    cell = min(_CELL, (width - _MARGIN) / max(rows, columns))
    return {
        "picture": picture,
        "overlay": {"agent": frame["agent"], "step": frame["step"]},
        "width": round(columns * cell) + _MARGIN,
        "height": round(rows * cell) + _MARGIN * (2 if any(picture["wind"]) else 1),
        "label": label or picture["path_note"] or picture["caption"],
    }


def chart_figure(
    frame: Mapping[str, Any], chart: str, label: str = "", width: int = 420, height: int = 220
) -> Request:
    """One of CHARTS. The last two need a frame whose session looked at its measures."""
    data = {key: frame[key] for key in ("series", "previous", "measures", "optimum")}
    return {"chart": chart, "data": data, "width": width, "height": height, "label": label}


def render_figures(
    requests: Sequence[Request], strings: Mapping[str, str] | None = None, standalone: bool = False
) -> list[str]:
    """SVG for each request: following the page's theme, or `standalone` with the light colours."""
    payload = {
        "requests": list(requests),
        "strings": dict(strings or {}),
        "colours": light_colours() if standalone else None,
    }
    sources = fingerprint(WEB / "draw", WEB / "ui", WEB / "build")
    figures: list[str] = cached(
        "figures",
        [payload, sources, toolchain_key()],
        lambda: run_script("build/figures.ts", {**payload, "id": f"f{digest([payload])[:8]}"}),
    )
    return figures


def light_colours() -> dict[str, str]:
    light = (WEB / "styles" / "tokens.css").read_text(encoding="utf-8").partition("@media")[0]
    return dict(re.findall(r"--([\w-]+): (#\w+);", light))
