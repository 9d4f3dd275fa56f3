"""What a comparison can measure, for each unit of length."""

from dataclasses import dataclass

from ..text.wording import translatable

_LEARNERS = ("control", "prediction")


@dataclass(frozen=True)
class Measure:
    label: str
    # A run's score is this measure's last value, not its mean over the scored stretch.
    is_final: bool = False
    lower_leads: bool = False
    # The kinds of algorithm for which it means something.
    kinds: tuple[str, ...] = (*_LEARNERS, "planner")
    # Set if it needs the exact values, and so is recorded only where it is wanted: why a run that
    # reached its end can still have no score.
    if_missing: str = ""


_START_VALUE = Measure(translatable("max Q(S,·)"), is_final=True)
_ERROR = Measure(
    translatable("RMS error"),
    is_final=True,
    lower_leads=True,
    if_missing=translatable("There are no finite exact values to hold it against. Lower γ."),
)
MEASURES = {
    "episodes": {
        "reward": Measure(translatable("Reward per episode"), kinds=_LEARNERS),
        "steps": Measure(translatable("Steps per episode"), lower_leads=True, kinds=_LEARNERS),
        "value": _START_VALUE,
        "error": _ERROR,
        "updates": Measure(
            translatable("Updates until optimal"),
            is_final=True,
            lower_leads=True,
            kinds=("control",),
            if_missing=translatable(
                "Its greedy policy never became optimal. Run for longer, or explore more."
            ),
        ),
    },
    "steps": {
        "reward": Measure(translatable("Reward per step"), kinds=_LEARNERS),
        "episodes": Measure(translatable("Episodes finished"), is_final=True, kinds=_LEARNERS),
        "value": _START_VALUE,
        "error": _ERROR,
    },
}
