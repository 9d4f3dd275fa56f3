"""Worlds: what the loop samples and planning reads."""

from .grid import ACTIONS, DOWN, LEFT, RIGHT, UP, GridWorld, world_of
from .model import Environment, Model, Outcome, Random

__all__ = [
    "ACTIONS",
    "DOWN",
    "LEFT",
    "RIGHT",
    "UP",
    "Environment",
    "GridWorld",
    "Model",
    "Outcome",
    "Random",
    "world_of",
]
