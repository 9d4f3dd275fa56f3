"""Numbers that differ by student. The page and `qlab grade` must come to the same ones."""

import unicodedata
from collections.abc import Mapping, Sequence
from random import Random
from zlib import crc32


def same_student(name: str) -> str:
    """What is left of a name or number when case, spacing and the form of accents are ignored."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def seed_for(student: str, item: str) -> int:
    return crc32(f"{item}\n{same_student(student)}".encode(errors="replace"))


def numbers_for(seed: int, choices: Mapping[str, Sequence[float]]) -> dict[str, float]:
    random = Random(seed).random
    return {name: choices[name][int(random() * len(choices[name]))] for name in sorted(choices)}
