"""Puts the author's images into the page, which must work with no network."""

import base64
import re
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

from qengine.text.errors import closest
from site_builder.support.errors import Place

MEDIA_TYPES = {
    ".apng": "image/apng",
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
MAX_IMAGE_MB = 20


def data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode('ascii')}"


def inline_image(address: str, place: Place) -> str:
    """The image at `address`, relative to the file that names it, as a data URL."""
    if address.startswith("data:"):
        return address
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:|//", address):
        hint = "Save it in the content folder and link to it by name, so the page works offline."
        raise place.error(f"This image is not in the content folder: {address}", hint)
    name = unquote(re.split(r"[?#]", address)[0]).replace("\\", "/")
    folder = place.file.parent
    # As on GitHub, a leading slash means the top of the repository.
    path = folder.parent / name.lstrip("/") if name.startswith("/") else folder / name
    # macOS may store é as e and an accent, which other systems take for another name.
    spellings = (path, *(path.parent / normalize(form, path.name) for form in ("NFC", "NFD")))
    path = next(filter(Path.is_file, spellings), path)
    if not path.is_file():
        raise place.error(f'There is no image "{name}"', _hint(name, folder))
    if path.suffix.lower() not in MEDIA_TYPES:
        raise place.error(f'Browsers cannot show "{name}"', f"Use {', '.join(MEDIA_TYPES)}.")
    if path.stat().st_size > MAX_IMAGE_MB * 1_000_000:
        raise place.error(f'"{name}" is larger than {MAX_IMAGE_MB} MB', "Scale it down.")
    return data_url(MEDIA_TYPES[path.suffix.lower()], path.read_bytes())


def _hint(name: str, folder: Path) -> str:
    images = (path for path in sorted(folder.rglob("*")) if path.suffix.lower() in MEDIA_TYPES)
    match = closest(name, (path.relative_to(folder).as_posix() for path in images))
    return f'Did you mean "{match}"?' if match else "Paths start from the content folder."
