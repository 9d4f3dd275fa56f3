"""Knows which of the author's files a build has read, and waits for one of them to change."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_POLL_SECONDS = 0.1
_READS = ("open", "os.listdir", "os.scandir")


class Inputs:
    """Watching the folder would miss files that it links to, or names as ../images/a.png."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._spellings = folder, (folder, folder.resolve())
        self._states: dict[Path, object] = {}
        self._is_noting = False
        sys.addaudithook(self._hear)

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Each file is looked at before it is read, so a save during the build is not missed."""
        self._states = {self._folder: _state(self._folder)}
        self._is_noting = True
        try:
            yield
        finally:
            self._is_noting = False

    def wait_for_change(self) -> None:
        """Returns once the change is over, since an editor or git may take several steps."""
        earlier = self._states
        while True:
            time.sleep(_POLL_SECONDS)
            now = {path: _state(path) for path in self._states}
            if now == earlier != self._states:
                return
            earlier = now

    def _hear(self, event: str, arguments: tuple[object, ...]) -> None:
        if not self._is_noting or event not in _READS or not isinstance(arguments[0], str | Path):
            return
        path = Path(arguments[0])
        is_authors = any(map(path.is_relative_to, self._spellings))
        if is_authors and path not in self._states:
            self._states[path] = None  # Listing a folder comes back here.
            self._states[path] = _state(path)


def _state(path: Path) -> object:
    try:
        if path.is_dir():
            # Editors keep their drafts and locks beside the files.
            names = os.listdir(path)  # noqa: PTH208
            names = [name for name in names if name[0] not in ".#" and name[-1] != "~"]
            return {name for name in names if (path / name).exists()}  # A link may lead nowhere.
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
