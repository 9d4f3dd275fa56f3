"""Frames for the build: just what the live lab would send."""

from collections.abc import Iterable

from ..world.presets import Worlds
from .frame import Frame, FrameChanges, build_frame, changes_between
from .session import Session


def final_frame(
    links: Iterable[str], worlds: Worlds | None = None, measured: bool = False
) -> Frame:
    """The last link's frame. The run of the link before it is its earlier run."""
    session = Session(worlds)
    session.viewing.look(measures=measured, inside=False)
    for link in links:
        session.open(link, keep_previous=True)
        session.settle()
    return build_frame(session)


def record_steps(link: str, steps: int, worlds: Worlds) -> tuple[Frame, list[FrameChanges]]:
    """The link's frame, and what each of the next steps changes in it."""
    session = Session(worlds)
    session.take_over(link)
    frames = [build_frame(session)]
    for _step in range(steps):
        session.transport.step()
        frames.append(build_frame(session))
    return frames[0], list(map(changes_between, frames, frames[1:]))
