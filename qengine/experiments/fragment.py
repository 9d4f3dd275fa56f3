"""The envelope of a link: `key=value` pairs, a format version and a checksum."""

import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import quote as escape
from urllib.parse import unquote

from ..settings import tidy_key
from ..text.errors import LabError, quote
from ..text.wording import _

FORMAT = 1
# Longer links are cut by many mail programs and servers. The file has no such limit.
MAX_SHARED_LENGTH = 8000
MAX_LENGTH = 4_000_000

# Line breaks, the > of a quoted reply, and invisible hints of where a line may break.
_ADDED_BY_MAIL = re.compile(r"[\s>\u00ad\u200b]|%20|%0[AD]|%3E", re.IGNORECASE)
# Anyone may add these to a link: they change nothing in the experiment.
_MAY_BE_ADDED = ((), ("view",), ("panels",), ("view", "panels"))
_PUNCTUATION = ".,;:!?)]\"'”’»"


def read_pairs(text: str) -> tuple[dict[str, str], bool]:
    """The pairs in a URL, a fragment or one `key=value`, and whether they had a checksum."""
    if not isinstance(text, str):
        raise LabError(_("A link is a text. Give settings as keywords, or a dict as **settings."))
    if len(text) > MAX_LENGTH:
        raise LabError(_("This link is too long to be one of the lab's."))
    fragment = _fragment_of(text.strip().lstrip("\ufeff"))
    try:
        return _read_fragment(fragment)
    except LabError:
        # A repair is safe only where the checksum proves it right.
        cleaned = _ADDED_BY_MAIL.sub("", fragment).rstrip(_PUNCTUATION)
        for repaired in (cleaned, unquote(cleaned)) if "check" in cleaned else ():
            with suppress(LabError):
                pairs, checked = _read_fragment(repaired)
                if checked:
                    return pairs, checked
        raise


def _read_fragment(fragment: str) -> tuple[dict[str, str], bool]:
    pairs: dict[str, str] = {}
    strays = []
    for part in filter(str.strip, fragment.replace("&amp;", "&").split("&")):
        typed_key, equals, typed_value = part.partition("=")
        key, value = tidy_key(unquote(typed_key)), unquote(typed_value)
        if not equals:
            strays.append(part)
        elif pairs.setdefault(key, value) != value:
            raise LabError(_("{key} is given twice. Keep one value.", key=quote(key)))

    check, version = pairs.pop("check", None), pairs.get("v", str(FORMAT)).strip()
    check_version(version, damaged=check is not None)
    if check is not None:
        sums = [
            _checksum({k: pairs[k] for k in pairs if k not in added}) for added in _MAY_BE_ADDED
        ]
        if strays or check.strip().lower() not in sums:
            raise _damaged()
    if strays:
        raise LabError(
            _("{text} is not a setting. Write key=value, like alpha=0.5.", text=quote(strays[0]))
        )
    pairs.pop("v", None)
    return pairs, check is not None


def write_pairs(pairs: Mapping[str, str]) -> str:
    """A fragment, without its `#`.

    The checksum comes first, so a link that is cut anywhere still carries it. The version comes
    last, so the link never ends in a dot, which mail programs take for the end of a sentence.
    """
    body = {**pairs, "v": str(FORMAT)}
    parts = {"check": _checksum(body), **body}
    return "&".join(f"{key}={escape(value, safe='/,:')}" for key, value in parts.items())


def check_version(version: str, damaged: bool = False) -> None:
    if re.fullmatch(r"[0-9]{1,6}", version) and int(version) > FORMAT:
        raise LabError(
            _(
                "This experiment is in format {version}, and this lab reads up to format {known}. "
                "Open it in a newer copy of the lab.",
                version=version,
                known=FORMAT,
            )
        )
    if version != str(FORMAT):
        if damaged:
            raise _damaged()
        raise LabError(_("{text} is not a format version. Use v=1.", text=quote(version)))


def _fragment_of(text: str) -> str:
    before, mark, after = text.partition("#")
    is_address = re.match(r"""[<("']?[a-z]+:/""", text, re.IGNORECASE)
    if is_address and not after:
        raise LabError(_("This link has no settings. They follow a #; check that it is complete."))
    # In `map=S#G` the # is a wall.
    return after if mark and (is_address or "=" not in before) else text


def _checksum(pairs: Mapping[str, str]) -> str:
    text = "\n".join(f"{key}={pairs[key]}" for key in sorted(pairs))
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def _damaged() -> LabError:
    return LabError(
        _(
            "This link was cut short or changed on its way, so it would show another experiment. "
            "Ask for it again. If you edited it on purpose, delete its check=… part."
        )
    )
