"""Finds the handed-in files in a folder, or in the zip that a learning platform gives."""

import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from qengine import LabError
from qengine.tasks.hand_ins import KIND, MAX_LENGTH, HandIn, read_hand_in
from site_builder.support.errors import BuildError

MOST_FILES = 20_000
# A platform's zip in the folder, a student's own zip in that, and one to spare.
DEEPEST_ZIP = 3
LARGEST_INNER_ZIP = 50_000_000
_UNREADABLE = (OSError, BadZipFile, zlib.error, RuntimeError, EOFError, ValueError)


@dataclass(frozen=True)
class Submission:
    file: str
    work: HandIn


@dataclass
class Pile:
    submissions: list[Submission] = field(default_factory=list)
    broken: dict[str, str] = field(default_factory=dict)
    """Why each file that was meant as homework cannot be read."""
    others: list[str] = field(default_factory=list)
    """Files of other kinds, such as a platform's receipts."""

    def take(self, name: str, stream: IO[bytes], depth: int) -> None:
        if len(self.submissions) + len(self.broken) + len(self.others) >= MOST_FILES:
            raise BuildError(f"There are over {MOST_FILES:,} files", hint="Name a smaller folder.")
        if not name.lower().endswith(".zip"):
            self._take_file(name, stream.read(MAX_LENGTH + 1))
        elif depth == DEEPEST_ZIP:
            self.broken[name] = "This zip is inside too many others."
        else:
            self._take_zip(name, stream, depth)

    def _take_file(self, name: str, content: bytes) -> None:
        try:
            self.submissions.append(Submission(name, read_hand_in(content)))
        except LabError as error:
            if name.lower().endswith(".json") or KIND.encode() in content[:200]:
                self.broken[name] = str(error)
            else:
                self.others.append(name)

    def _take_zip(self, name: str, stream: IO[bytes], depth: int) -> None:
        """Nothing is unpacked to the disk, so a member's name cannot lead anywhere."""
        with ZipFile(io.BytesIO(stream.read(LARGEST_INNER_ZIP)) if depth else stream) as archive:
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                inner = f"{name}/{member.filename}"
                if member.is_dir() or _is_clutter(member.filename):
                    continue
                try:
                    with archive.open(member) as content:
                        self.take(inner, content, depth + 1)
                except _UNREADABLE as error:
                    self.broken[inner] = _cannot_open(error)


def collect(source: Path, but: Path) -> Pile:
    """Everything under `source`, except the sheet that an earlier marking left there."""
    if not source.exists():
        hint = "Name the folder or the zip that holds the handed-in files."
        raise BuildError("There is no such folder or file", source, hint=hint)
    pile = Pile()
    for name, path in _files(source):
        if path.resolve() == but.resolve():
            continue
        try:
            with path.open("rb") as stream:
                pile.take(name, stream, depth=0)
        except _UNREADABLE as error:
            pile.broken[name] = _cannot_open(error)
    return pile


def _files(source: Path) -> Iterator[tuple[str, Path]]:
    if source.is_file():
        yield source.name, source
    for path in sorted(source.rglob("*")):
        name = path.relative_to(source).as_posix()
        if path.is_file() and not _is_clutter(name):
            yield name, path


def _is_clutter(name: str) -> bool:
    """What macOS and version control leave beside the files."""
    parts = PurePosixPath(name).parts
    return any(part == "__MACOSX" or (part[0] == "." and part != "..") for part in parts)


def _cannot_open(error: Exception) -> str:
    return f"This file cannot be opened ({getattr(error, 'strerror', None) or error})."
