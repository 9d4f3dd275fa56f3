"""What a grid's moves and cells are called in a sentence."""

from ..text.wording import translatable
from .grid import GridWorld

ACTION_NAMES = (
    translatable("up"),
    translatable("right"),
    translatable("down"),
    translatable("left"),
)


def cell_name(world: GridWorld, state: int) -> str:
    return "({},\N{NO-BREAK SPACE}{})".format(*world.cell(state))
