"""Reading the author's text and writing results."""

import os
from pathlib import Path

from site_builder.support.errors import BuildError


def read_text(path: Path) -> str:
    """The file's text, without a byte order mark and with plain newlines."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BuildError("This is not UTF-8 text", path, line, "Save the file as UTF-8.") from None
    except OSError as error:
        raise BuildError(f"Cannot read this file: {error.strerror}.", path) from None


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a failure or an interrupt leaves the old file."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        hint = "Choose another place."
        raise BuildError(f"Cannot write this file: {error.strerror}", path, hint=hint) from None
