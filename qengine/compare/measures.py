"""What a comparison can measure. Every run records all three for its unit of length."""

from dataclasses import dataclass

from ..text.wording import translatable


@dataclass(frozen=True)
class Measure:
    label: str
    # A run's score is this measure's last value, not its mean over the scored stretch.
    is_final: bool = False
    lower_leads: bool = False


_START_VALUE = Measure(translatable("max Q(S,·)"), is_final=True)
MEASURES = {
    "episodes": {
        "reward": Measure(translatable("Reward per episode")),
        "steps": Measure(translatable("Steps per episode"), lower_leads=True),
        "value": _START_VALUE,
    },
    "steps": {
        "reward": Measure(translatable("Reward per step")),
        "episodes": Measure(translatable("Episodes finished"), is_final=True),
        "value": _START_VALUE,
    },
}
