"""A run's checkpoints as text, which the browser keeps so that a reload need not train again.

They are pickles, so the page gives them only to the same engine, and takes none from a worker that
has run a reader's code. Without them the link is replayed, to the same bits.
"""

import pickle
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable
from contextlib import suppress

from .checkpoints import Checkpoints
from .timeline import Archive, Timeline

_MOST_BYTES = 1_000_000


def write_archive(timeline: Timeline, whole: bool) -> str:
    """Unless it is `whole`, it has only the last moments, and is cheap enough to write often."""
    timeline.remember_present()
    archive = timeline.archive._replace(checkpoints=timeline.checkpoints.within(_MOST_BYTES))
    if not whole:
        latest = Checkpoints(recent=archive.checkpoints.recent)
        archive = archive._replace(checkpoints=latest, listed=[])
    return b2a_base64(pickle.dumps(archive), newline=False).decode()


def read_archives(texts: Iterable[str]) -> list[Archive]:
    archives = []
    for text in texts:
        with suppress(pickle.UnpicklingError, EOFError, ValueError):
            archives.append(pickle.loads(a2b_base64(text)))
    return archives
