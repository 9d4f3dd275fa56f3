"""The per-user cache. An entry appears whole or not at all, and is named by what it depends on."""

import hashlib
import json
import os
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, cast

import platformdirs

from site_builder.support.errors import BuildError
from site_builder.support.locations import source_files

T = TypeVar("T")

FOLDER_VARIABLE = "QLAB_CACHE_DIR"
_DIGEST_SIZE = hashlib.sha256().digest_size
_BYTES, _JSON = b"b", b"j"


def cache_folder(kind: str) -> Path:
    """The folder for one kind of entry, created if need be."""
    root = os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_dir("qlearn-lab", False)
    folder = Path(root).resolve() / kind
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error) from error
    return folder


def digest(parts: Iterable[object]) -> str:
    """A short name for a sequence of bytes and JSON values."""
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(_encode(part)).digest())
    return total.hexdigest()[:32]


def fingerprint(*paths: Path) -> str:
    """A digest of files, and of all files under folders, that does not depend on where they are."""
    parts: list[object] = []
    for path in paths:
        for file in [path] if path.is_file() else source_files(path):
            parts += [file.relative_to(path.parent).as_posix(), file.read_bytes()]
    return digest(parts)


def cached(kind: str, key_parts: Iterable[object], compute: Callable[[], T]) -> T:
    """The result of `compute`, bytes or a JSON value, which runs only when the key is new.

    A fresh result goes through JSON too, so a first build sees just what later ones will.
    """
    path = cache_folder(kind) / digest(key_parts)
    entry = _read_intact(path)
    if entry is None:
        entry = _encode(compute())
        _write_atomically(path, hashlib.sha256(entry).digest() + entry)
    return cast(T, _decode(entry))


def _encode(value: object) -> bytes:
    return _BYTES + value if isinstance(value, bytes) else _JSON + json.dumps(value).encode()


def _decode(entry: bytes) -> Any:
    return entry[1:] if entry.startswith(_BYTES) else json.loads(entry[1:])


def _read_intact(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except FileNotFoundError:
        return None
    checksum, entry = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
    return entry if hashlib.sha256(entry).digest() == checksum else None


def _write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        # Windows refuses to replace an entry that another build is reading; theirs is as good.
        if not path.exists():
            raise _unwritable(path.parent, error) from error
    finally:
        draft.unlink(missing_ok=True)


def _unwritable(folder: Path, error: OSError) -> BuildError:
    return BuildError(
        f"Cannot write to the cache folder {folder}: {error.strerror}.",
        hint=f"Set {FOLDER_VARIABLE} to a folder that you can write to.",
    )
