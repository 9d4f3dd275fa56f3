"""The plan of a comparison: which runs it holds, in which order, and what they are called."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod

from ..agents import REGISTRY, algorithm_of
from ..agents.applying import has_effect, idle_keys, idle_note, uses
from ..experiments.colours import line_colours
from ..experiments.events import Experiment
from ..settings import ALGORITHMS, SPECS, Settings, has_edited_map, write_value
from ..spec import parse_in_range
from ..text.errors import LabError, quote, suggest
from ..text.wording import _
from .measures import MEASURES
from .sweep import Sweep, read_sweep

MAX_SETUPS = 6
MAX_SEEDS = 1000
MAX_GROUPS = 400
MAX_RUNS = 20_000
MAX_LENGTHS = {"episodes": 1_000_000, "steps": 100_000_000}
MAX_NAME_LENGTH = 40
CURVE_POINTS = 100
SWEEPS = ("sweep", "sweep2")
# The keys of a comparison that are not settings.
OPTIONS = ("seeds", "episodes", "sweeps", "steps", "from", "measure", *SWEEPS, "race")
_SEED_COUNT = int(SPECS["seed"].high) + 1
_LONGEST_NAMED_POLICY = 20
_SHORT_NAMES = {"alpha": "α", "gamma": "γ", "epsilon": "ε", "lambda": "λ", "kappa": "κ", "n": "n"}


@dataclass(frozen=True)
class Setup:
    settings: Settings
    # The user's name for it. Without one it is called by how it differs from the others.
    name: str = ""

    @property
    def code(self) -> str | None:
        """The reader's code that it runs."""
        return self.settings.code if self.settings.algo == "custom" else None


@dataclass(frozen=True)
class Race:
    """Two of the set-ups, counted from 0, watched side by side up to a step."""

    lanes: tuple[int, int]
    step: int

    def __str__(self) -> str:
        return f"{self.lanes[0] + 1},{self.lanes[1] + 1}:{self.step}"


@dataclass(frozen=True)
class Group:
    """A set-up at one point of the sweeps. Its runs differ only in their seed."""

    setup: int
    point: tuple[float, ...]
    settings: Settings
    label: str


@dataclass(frozen=True)
class Comparison:
    """The defaults are part of link format 1 and never change."""

    setups: tuple[Setup, ...]
    seeds: int = 30
    unit: str = "episodes"
    length: int = 500
    # Means are taken from this episode or step, counted from 1, to the end.
    scored_from: int = 1
    measure: str = "reward"
    sweeps: tuple[Sweep, ...] = ()
    race: Race | None = None

    @property
    def measures(self) -> list[str]:
        """Those that suit every set-up."""
        return [name for name, each in MEASURES[self.unit].items() if self.kinds <= {*each.kinds}]

    @cached_property
    def kinds(self) -> set[str]:
        return {algorithm_of(setup.settings).kind for setup in self.setups}

    @property
    def is_exact(self) -> bool:
        """Planners draw no random number, so one run of each says all."""
        return self.kinds == {"planner"}

    @property
    def usual_measure(self) -> str:
        return "reward" if self.kinds == {"control"} else "error"

    @cached_property
    def recorded(self) -> list[str]:
        """The measures that each run records."""
        wanted, table = (self.measure, self.usual_measure), MEASURES[self.unit]
        return [name for name in self.measures if name in wanted or not table[name].if_missing]

    def label_of(self, measure: str) -> str:
        learners = [REGISTRY[setup.settings.algo].learner for setup in self.setups]
        has_q = self.kinds == {"control"} and all(getattr(x, "holds", "q") == "q" for x in learners)
        return (
            _("V(S)") if measure == "value" and not has_q else _(MEASURES[self.unit][measure].label)
        )

    @property
    def idle_note(self) -> str:
        """Names the settings that were given or swept, and do nothing in any set-up."""
        every = [setup.settings for setup in self.setups]
        given = [key for each in every for key in idle_keys(each) if not SPECS[key].of_world]
        keys = dict.fromkeys([*(sweep.key for sweep in self.sweeps), *given])
        return idle_note(key for key in keys if not any(has_effect(each, key) for each in every))

    @cached_property
    def colours(self) -> list[str]:
        return line_colours([setup.settings.algo for setup in self.setups])

    @cached_property
    def setups_by_world(self) -> list[list[int]]:
        """The set-ups in lists that share a world, whatever it is called."""
        sharing: dict[tuple[object, ...], list[int]] = {}
        for index, setup in enumerate(self.setups):
            values = setup.settings.as_dict()
            sharing.setdefault(tuple(values[key] for key in self._world_keys), []).append(index)
        return list(sharing.values())

    @property
    def world_note(self) -> str:
        if not self._world_keys:
            return ""
        return _(
            "These set-ups differ in world ({settings}), so a gap need not be the learner's doing.",
            settings=", ".join(_(SPECS[key].label) for key in self._world_keys),
        )

    @cached_property
    def _world_keys(self) -> list[str]:
        """The settings of the world in which the set-ups differ."""
        tables = [setup.settings.as_dict() for setup in self.setups]
        swept = [sweep.key for sweep in self.sweeps]
        keys = [key for key, spec in SPECS.items() if spec.of_world and key not in swept]
        return [key for key in keys if len({table[key] for table in tables}) > 1]

    @cached_property
    def labels(self) -> list[str]:
        return _labels(self.setups, [sweep.key for sweep in self.sweeps])

    @cached_property
    def groups(self) -> list[Group]:
        keys = [sweep.key for sweep in self.sweeps]
        groups = []
        for index, setup in enumerate(self.setups):
            for point in product(*(sweep.values for sweep in self.sweeps)):
                changes = dict(zip(keys, point, strict=True))
                label = ", ".join([self.labels[index], *map(_describe, keys, point)])
                groups.append(Group(index, point, setup.settings.changed(changes), label))
        return groups

    @property
    def run_count(self) -> int:
        return len(self.groups) * self.seeds

    def group_of(self, run: int) -> Group:
        """Runs are numbered seed by seed, so that all groups fill in together."""
        return self.groups[run % len(self.groups)]

    def groups_of(self, setup: int) -> list[int]:
        return [index for index, group in enumerate(self.groups) if group.setup == setup]

    def runs_of(self, group: int) -> range:
        if group not in range(len(self.groups)):
            last = len(self.groups) - 1
            raise LabError(
                _("There is no row {row}. Count from 0 to {last}.", row=group, last=last)
            )
        return range(group, self.run_count, len(self.groups))

    def runs_by_code(self) -> dict[str | None, list[int]]:
        """Runs that may share an interpreter: the built-in ones (None), and each reader code's."""
        batches: dict[str | None, list[int]] = {}
        for run in range(self.run_count):
            batches.setdefault(self.setups[self.group_of(run).setup].code, []).append(run)
        return batches

    def seed_of(self, run: int) -> int:
        return (self.group_of(run).settings.seed + run // len(self.groups)) % _SEED_COUNT

    def experiment(self, run: int) -> Experiment:
        settings = self.group_of(run).settings.changed({"seed": self.seed_of(run)})
        if self.unit == "steps":
            return Experiment(settings, steps=self.length)
        return Experiment(settings, episodes=self.length)

    @cached_property
    def edges(self) -> list[int]:
        """Point i of a curve stands for what lies after edge i, up to edge i + 1."""
        width = self.length if self.sweeps else -(-self.length // CURVE_POINTS)
        return [*range(0, self.length, width), self.length]

    def options(self) -> dict[str, str]:
        """All but the set-ups, as `make_comparison` takes it."""
        if self.race:
            return {"race": str(self.race)}
        return {
            **({} if self.is_exact else {"seeds": str(self.seeds)}),
            self.unit: str(self.length),
            "from": str(self.scored_from),
            "measure": self.measure,
            **dict(zip(SWEEPS, map(str, self.sweeps), strict=False)),
        }


def make_comparison(setups: Sequence[Setup], options: Mapping[str, object]) -> Comparison:
    """Check the set-ups and the OPTIONS, which may be typed text."""
    check_setup_count(len(setups))
    lengths = [key for key in ("episodes", "sweeps", "steps") if key in options]
    if len(lengths) > 1:
        raise LabError(_("Give episodes or steps, not both."))

    def whole(key: str, default: int, low: int, high: int) -> int:
        return int(parse_in_range(key, str(options.get(key, default)), low, high, whole=True))

    unit = "steps" if "steps" in options else "episodes"
    length = whole(lengths[0] if lengths else unit, Comparison.length, 1, MAX_LENGTHS[unit])
    comparison = Comparison(
        setups=tuple(
            Setup(each.settings, _tidy_name(each.name, n)) for n, each in enumerate(setups, 1)
        ),
        unit=unit,
        length=length,
        scored_from=whole("from", Comparison.scored_from, 1, length),
        sweeps=tuple(_sweep(k, str(options[k])) for k in SWEEPS if options.get(k)),
        race=_race(str(options["race"]), len(setups)) if "race" in options else None,
    )
    seeds = whole("seeds", Comparison.seeds, 1 if comparison.is_exact else 2, MAX_SEEDS)
    measure = _measure(str(options.get("measure", comparison.usual_measure)), comparison)
    comparison = replace(comparison, seeds=1 if comparison.is_exact else seeds, measure=measure)
    _check_sweeps(comparison)
    return comparison


def check_setup_count(count: int) -> None:
    if not 1 <= count <= MAX_SETUPS:
        raise LabError(_("Compare 1 to {most} set-ups, not {count}.", most=MAX_SETUPS, count=count))


def in_setup(error: LabError, number: int) -> LabError:
    """The same mistake, found in this set-up."""
    message = _("Set-up {number}, {problem}", number=number, problem=error)
    placed = LabError(message, key=error.key, setup=number)
    placed.reason = error.reason
    return placed


def _race(text: str, setups: int) -> Race:
    """Read `1,2`, or `1,2:340` for the race as it stands after 340 steps."""
    listed, _colon, step = text.partition(":")
    if listed.count(",") != 1:
        raise LabError(_("Name two set-ups by their numbers, like 1,2.")).about("race")
    first, second = (
        int(parse_in_range("race", lane, 1, setups, whole=True)) - 1 for lane in listed.split(",")
    )
    most = MAX_LENGTHS["steps"]
    return Race((first, second), int(parse_in_range("race", step or "0", 0, most, whole=True)))


def _sweep(option: str, text: str) -> Sweep:
    try:
        return read_sweep(text)
    except LabError as error:
        error.key = option
        raise


def _measure(text: str, comparison: Comparison) -> str:
    name, known = text.strip().lower(), comparison.measures
    if name in MEASURES[comparison.unit] and name not in known:
        message = _(
            "{name} means nothing for one of these algorithms. Use one of: {names}.",
            name=name,
            names=", ".join(known),
        )
        raise LabError(message).about("measure")
    if name not in known:
        fix = suggest(name, known)
        raise LabError(
            _("{key}: unknown value {text}. {fix}", key="measure", text=quote(text), fix=fix),
            key="measure",
        )
    return name


def _tidy_name(text: str, setup: int) -> str:
    name = " ".join("".join(c for c in text if c.isprintable() or c.isspace()).split())
    if len(name) > MAX_NAME_LENGTH:
        raise LabError(
            _(
                "Shorten the name {name} to {most} characters.",
                name=quote(name),
                most=MAX_NAME_LENGTH,
            ),
            key="name",
            setup=setup,
        )
    return name


def _check_sweeps(comparison: Comparison) -> None:
    keys = [sweep.key for sweep in comparison.sweeps]
    if len(set(keys)) < len(keys):
        raise LabError(
            _("Both sweeps are of {key}. Pick two different settings.", key=keys[0]), key="sweep2"
        )
    for option, key in zip(SWEEPS, keys, strict=False):
        if not any(uses(setup.settings, key) for setup in comparison.setups):
            raise LabError(
                _("None of these algorithms uses {key}, so sweep another setting.", key=key),
                key=option,
            )
    groups = len(comparison.setups) * prod(len(sweep.values) for sweep in comparison.sweeps)
    if groups > MAX_GROUPS or groups * comparison.seeds > MAX_RUNS:
        raise LabError(
            _(
                "That is {groups} combinations and {runs} runs; the limits are {most_groups} and "
                "{most_runs}. Use fewer values, set-ups or seeds.",
                groups=f"{groups:,}",
                runs=f"{groups * comparison.seeds:,}",
                most_groups=MAX_GROUPS,
                most_runs=f"{MAX_RUNS:,}",
            )
        )


def _describe(key: str, value: float | str) -> str:
    return f"{_SHORT_NAMES.get(key) or _(SPECS[key].label)} {write_value(value)}"


def _can_name(key: str, tables: Sequence[Mapping[str, object]]) -> bool:
    """A map, a list of cells or a program would make no name."""
    if key == "policy":
        return all(len(str(table[key])) <= _LONGEST_NAMED_POLICY for table in tables)
    return key in ("world", "wall_reward") or not (SPECS[key].parse or key == "code_version")


def _labels(setups: Sequence[Setup], swept: list[str]) -> list[str]:
    """Name each set-up by the first few settings that tell it from the others."""
    tables = [setup.settings.as_dict() for setup in setups]
    for setup, table in zip(setups, tables, strict=True):
        if has_edited_map(setup.settings):
            table["world"] = _("edited map")

    def used(key: str) -> list[float | str | None]:
        return [
            table[key] if has_effect(setup.settings, key) else None
            for setup, table in zip(setups, tables, strict=True)
        ]

    differing = [key for key in SPECS if key not in swept and len(set(used(key)) - {None}) > 1]
    if "world" in differing:  # A world brings its own numbers; name those only if need be.
        same_world = [(a, b) for a, b in product(tables, tables) if a["world"] == b["world"]]
        differing = [
            key
            for key in differing
            if key in ("world", "algo") or any(a[key] != b[key] for a, b in same_world)
        ]
    shown = [key for key in differing if key != "algo" and _can_name(key, tables)][:2]
    labels = []
    for index, (setup, table) in enumerate(zip(setups, tables, strict=True)):
        parts = [
            str(table[key]) if key == "world" else _describe(key, table[key])
            for key in shown
            if used(key)[index] is not None
        ]
        if "algo" in differing or not parts:
            parts.insert(0, _(ALGORITHMS[setup.settings.algo]))
        labels.append(setup.name or ", ".join(parts))
    while len(set(labels)) < len(labels):
        labels = [
            f"{label} ({number})" if labels.count(label) > 1 else label
            for number, label in enumerate(labels, 1)
        ]
    return labels
