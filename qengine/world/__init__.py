"""Worlds: what the loop samples and planning reads."""

from .grid import ACTIONS, DOWN, LEFT, RIGHT, UP, Environment, GridWorld, Outcome, Random

__all__ = [
    "ACTIONS",
    "DOWN",
    "LEFT",
    "RIGHT",
    "UP",
    "Environment",
    "GridWorld",
    "Outcome",
    "Random",
]
