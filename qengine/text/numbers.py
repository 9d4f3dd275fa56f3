"""Numbers as people type them, and as links store them."""

import re

from .errors import LabError, quote
from .wording import _

_DECIMAL = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, _']\d{3})+")
_LONGEST = 60


def _tidy(text: str) -> str:
    return " ".join(text.replace("−", "-").replace("–", "-").split())


def parse_number(text: str) -> float:
    """Read 0.5, .5, 0,5, 1/2, 50% or 5e-1. Refuse nan, inf and the ambiguous 1,000."""
    tidy = _tidy(text)
    if _GROUPED.fullmatch(tidy):
        if tidy.count(",") == 1:
            raise LabError(
                _(
                    "{text} could mean {large} or {small}. Write one of those.",
                    text=quote(tidy),
                    large=tidy.replace(",", ""),
                    small=tidy.replace(",", ".").rstrip("0").rstrip("."),
                )
            )
        tidy = re.sub(r"[, _']", "", tidy)
    fraction = tidy.replace(",", ".").replace("%", "/100")
    parts = [part.strip() for part in fraction.split("/", 1)]
    if len(tidy) <= _LONGEST and all(_DECIMAL.fullmatch(part) for part in parts):
        divisor = float(parts[1]) if len(parts) == 2 else 1.0
        if divisor and abs(value := float(parts[0]) / divisor) < float("inf"):
            return value + 0.0  # −0.0 becomes 0.0.
    raise LabError(_("{text} is not a number. Write it like 0.5.", text=quote(tidy)))


def parse_whole(text: str) -> int:
    """Read 10000, 10,000, 10 000 or 1e4. Refuse fractions and the ambiguous 1.000."""
    tidy = _tidy(text)
    if _GROUPED.fullmatch(tidy):
        tidy = re.sub(r"[, _']", "", tidy)
    if _DECIMAL.fullmatch(tidy) and not re.fullmatch(r"[+-]?[1-9]\d{0,2}\.\d{3}", tidy):
        value = parse_number(tidy)
        if value.is_integer():
            return int(value)
    raise LabError(_("{text} is not a whole number. Write digits only, like 12.", text=quote(tidy)))


def write_number(value: float) -> str:
    """The shortest text that reads back as the very same bits."""
    return repr(value).removesuffix(".0")


def format_number(value: float, digits: int = 4) -> str:
    """A number for people to read: `digits` significant digits and a real minus sign."""
    text = f"{value:,.0f}" if 10**digits - 0.5 <= abs(value) < 1e12 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def told_apart(one: float, other: float) -> tuple[str, str]:
    """Both numbers, with enough digits that they differ in print if they differ at all."""
    digits = 3
    while digits < 17 and format_number(one, digits) == format_number(other, digits):
        digits += 1
    return format_number(one, digits), format_number(other, digits)
