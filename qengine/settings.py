"""The one table of settings. It feeds the controls, the links, the command line and the docs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from .text.errors import LabError, quote, suggest
from .text.numbers import parse_number, parse_whole, write_number
from .text.wording import _, translatable
from .world.maps import MAX_SIDE, parse_map

Value = str | float | int

ALGORITHMS = {
    "q-learning": translatable("Q-learning"),
    "sarsa": translatable("SARSA"),
    "expected-sarsa": translatable("Expected SARSA"),
    "double-q": translatable("Double Q-learning"),
    "q-lambda": translatable("Q(λ)"),
    "sarsa-lambda": translatable("SARSA(λ)"),
    "dyna-q": translatable("Dyna-Q"),
    "replay": translatable("Experience replay"),
    "dqn": translatable("DQN"),
    "custom": translatable("My code"),
}
# These pick their next action before they update, so nobody else can pick it for them.
ON_POLICY = ("sarsa", "sarsa-lambda")
MAX_CODE_LENGTH = 50_000

_EVERY = tuple(ALGORITHMS)
_TABULAR = tuple(name for name in ALGORITHMS if name != "dqn")
_HUGE = 1_000_000


@dataclass(frozen=True)
class Spec:
    """What one setting is called, what it accepts, and where it applies."""

    label: str
    help: str
    low: float = 0
    high: float = 1
    kind: Literal["number", "whole", "text"] = "number"
    of_world: bool = False
    live: bool = False  # May change during a run.
    algorithms: tuple[str, ...] = _EVERY


def _setting(default: Value, label: str, help: str, *limits: float, **more: Any) -> Any:
    kind = {float: "number", int: "whole", str: "text"}[type(default)]
    return field(default=default, metadata={"spec": Spec(label, help, *limits, kind=kind, **more)})  # type: ignore[arg-type,misc]


def _reward(default: float, label: str, help: str) -> Any:
    return _setting(default, label, help, -_HUGE, _HUGE, of_world=True)


@dataclass(frozen=True)
class Settings:
    """A world and a learner. The defaults are part of link format 1 and never change."""

    world: str = _setting(
        "classic", translatable("World"), translatable("A named world, with its own defaults.")
    )
    map: str = _setting(
        "...G/.#.P/..../S...",
        translatable("Map"),
        translatable("Rows joined by /: . floor, # wall, S start, G goal, E exit, P pit, C cliff."),
        of_world=True,
    )
    step_reward: float = _reward(
        0.0, translatable("Step reward"), translatable("Paid for an ordinary move.")
    )
    goal_reward: float = _reward(
        1.0, translatable("Goal reward"), translatable("Paid for entering a goal.")
    )
    exit_reward: float = _reward(
        0.3, translatable("Exit reward"), translatable("Paid for entering a small exit.")
    )
    pit_reward: float = _reward(
        -1.0, translatable("Pit reward"), translatable("Paid for entering a pit.")
    )
    cliff_reward: float = _reward(
        -100.0, translatable("Cliff reward"), translatable("Paid for stepping off the cliff.")
    )
    slip: float = _setting(
        0.0,
        translatable("Slip"),
        translatable("The chance of moving sideways, half to each side."),
        of_world=True,
    )
    wind: str = _setting(
        "",
        translatable("Wind"),
        translatable("For each column, how far a move out of it is pushed up, like 0,1,1,0."),
        of_world=True,
    )
    noise: float = _setting(
        0.0,
        translatable("Reward noise"),
        translatable("Added to or taken from the step reward, at even odds."),
        0,
        _HUGE,
        of_world=True,
    )
    algo: str = _setting("q-learning", translatable("Algorithm"), translatable("How to learn."))
    alpha: float = _setting(
        0.5,
        translatable("α step size"),
        translatable("How far a value moves toward its target."),
        live=True,
        algorithms=_TABULAR,
    )
    gamma: float = _setting(
        0.9,
        translatable("γ discount"),
        translatable("What a reward is worth for each step that it lies ahead."),
        live=True,
    )
    epsilon: float = _setting(
        0.2, translatable("ε exploration"), translatable("The chance of a random move."), live=True
    )
    epsilon_decay: float = _setting(
        1.0,
        translatable("ε decay"),
        translatable("ε is multiplied by this after each episode."),
        live=True,
    )
    epsilon_min: float = _setting(
        0.0, translatable("ε floor"), translatable("Decay takes ε no lower than this."), live=True
    )
    alpha_decay: float = _setting(
        1.0,
        translatable("α decay"),
        translatable("α is multiplied by this after each episode."),
        live=True,
        algorithms=_TABULAR,
    )
    q0: float = _setting(
        0.0,
        translatable("Initial value"),
        translatable("What every Q-value starts at."),
        -_HUGE,
        _HUGE,
        algorithms=_TABULAR,
    )
    lambda_: float = _setting(
        0.8,
        translatable("λ trace"),
        translatable("The share of an update that passes to the move before, on top of γ."),
        live=True,
        algorithms=("q-lambda", "sarsa-lambda", "custom"),
    )
    planning: int = _setting(
        5,
        translatable("Extra updates"),
        translatable("Imagined or replayed updates after each real step."),
        0,
        1000,
        live=True,
        algorithms=("dyna-q", "replay", "custom"),
    )
    buffer: int = _setting(
        1000,
        translatable("Replay buffer"),
        translatable("How many recent steps are kept for replay. 0 switches replay off."),
        0,
        20_000,
        algorithms=("replay", "dqn", "custom"),
    )
    batch: int = _setting(
        16,
        translatable("Batch"),
        translatable("Steps drawn from the buffer for each update of the network."),
        1,
        128,
        algorithms=("dqn", "custom"),
    )
    target_sync: int = _setting(
        50,
        translatable("Target network"),
        translatable("Steps between copies to the target network. 0 switches it off."),
        0,
        _HUGE,
        algorithms=("dqn", "custom"),
    )
    learning_rate: float = _setting(
        0.02,
        translatable("Learning rate"),
        translatable("The size of the network's gradient steps."),
        0,
        10,
        live=True,
        algorithms=("dqn", "custom"),
    )
    limit: int = _setting(
        100,
        translatable("Step limit"),
        translatable("An episode is cut off after this many steps."),
        1,
        _HUGE,
    )
    seed: int = _setting(
        1, translatable("Seed"), translatable("The same seed gives the same run."), 0, 2**32 - 1
    )
    code: str = _setting(
        "",
        translatable("Code"),
        translatable("The Python source of your own agent, for algo=custom."),
        algorithms=("custom",),
    )

    def as_dict(self) -> dict[str, Value]:
        """The settings by their public keys."""
        return {key: getattr(self, name) for key, name in _ATTRIBUTES.items()}

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        """A copy with `changes`, given as values or typed text, checked and applied."""
        checked: dict[str, Any] = {}
        for typed_key, value in changes.items():
            key = setting_key(typed_key)
            checked[_ATTRIBUTES[key]] = parse_value(key, value)
        settings = replace(self, **checked)
        settings._check_wind()
        return settings

    def _check_wind(self) -> None:
        listed, columns = self.wind.count(",") + 1, len(self.map.partition("/")[0])
        if self.wind and listed != columns:
            raise LabError(
                _(
                    "wind lists {listed} columns but the map has {columns}. "
                    "Give one number for each column, or wind=0 for none.",
                    listed=listed,
                    columns=columns,
                ),
                key="wind",
            )


_ATTRIBUTES = {item.name.rstrip("_"): item.name for item in fields(Settings)}
SPECS: dict[str, Spec] = {item.name.rstrip("_"): item.metadata["spec"] for item in fields(Settings)}
_LIST_SEPARATORS = {"map": "/", "wind": ","}
_SYMBOLS = {"α": "alpha", "γ": "gamma", "ε": "epsilon", "λ": "lambda"}


def tidy_key(text: str) -> str:
    key = text.strip().lower().replace("-", "_").rstrip("_")
    return _SYMBOLS.get(key, key)


def tidy_name(text: str) -> str:
    """A world's or algorithm's name, whatever its case and separators."""
    return "-".join(text.lower().replace("_", " ").split())


def setting_key(text: str, also: tuple[str, ...] = ()) -> str:
    """The key that `text` spells, which must be a setting's or one of `also`."""
    key = tidy_key(text)
    if key not in SPECS and key not in also:
        fix = suggest(key, [*SPECS, *also])
        raise LabError(_("Unknown setting {key}. {fix}", key=quote(text), fix=fix), key=key)
    return key


def live_key(text: str) -> str:
    """The key that `text` spells, which must be one that may change during a run."""
    key = setting_key(text)
    if not SPECS[key].live:
        raise LabError(_("{key} cannot change during a run. Set it first.", key=key), key=key)
    return key


def parse_value(key: str, value: object) -> Value:
    """Check one setting's value. An error starts with the key."""
    spec = SPECS[key]
    text = _joined(value, _LIST_SEPARATORS[key]) if key in _LIST_SEPARATORS else str(value)
    if spec.kind != "text":
        return parse_in_range(key, text, spec.low, spec.high, whole=spec.kind == "whole")
    try:
        return _TEXT_PARSERS[key](text)
    except LabError as error:
        raise error.about(key) from None


def _joined(value: object, separator: str) -> str:
    """Lists, and arrays such as FrozenLake's `desc`, which has a byte for each cell."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, str) or not isinstance(value, Iterable):
        return str(value)
    return separator.join(_joined(part, ",") for part in value)


def parse_in_range(key: str, text: str, low: float, high: float, *, whole: bool) -> float:
    try:
        number = parse_whole(text) if whole else parse_number(text)
        if not low <= number <= high:
            raise LabError(
                _(
                    "{value} is out of range. Use a value from {low} to {high}.",
                    value=" ".join(text.split()),
                    low=write_number(low),
                    high=write_number(high),
                )
            )
    except LabError as error:
        raise error.about(key) from None
    return number


def write_value(value: Value) -> str:
    return value if isinstance(value, str) else write_number(value)


def _parse_algorithm(text: str) -> str:
    name = tidy_name(text)
    if name not in ALGORITHMS:
        fix = suggest(name, list(ALGORITHMS))
        raise LabError(_("Unknown algorithm {name}. {fix}", name=quote(text), fix=fix))
    return name


def _parse_wind(text: str) -> str:
    listed = text.strip().strip("[]()").replace(",", " ").replace(";", " ")
    strengths = [parse_whole(part) for part in listed.split()]
    if not all(0 <= strength <= MAX_SIDE for strength in strengths):
        raise LabError(_("Use whole numbers from 0 to {most}.", most=MAX_SIDE))
    return ",".join(map(str, strengths)) if any(strengths) else ""


def _parse_code(text: str) -> str:
    if len(text) > MAX_CODE_LENGTH:
        raise LabError(_("Shorten the code to {most} characters.", most=MAX_CODE_LENGTH))
    # Half of a surrogate pair, which JSON can hold, could not be written to a link.
    return text.encode(errors="replace").decode()


_TEXT_PARSERS = {
    "world": tidy_name,
    "map": parse_map,
    "wind": _parse_wind,
    "algo": _parse_algorithm,
    "code": _parse_code,
}
