"""Saves the state of a reader's code and puts it back, so that going back need not replay it all.

Their functions and classes cannot be pickled, so these stay where they are, and what is saved is
what they hold: globals, class attributes, closures and defaults. Only one copy of a run can
therefore be live at a time. Whatever might not carry on to the same bits is refused, and replayed.
"""

import io
import pickle
import sys
from contextlib import suppress
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any
from weakref import WeakValueDictionary

from ..world import Random
from .limits import FILE_NAME, MODULE_NAME

LARGEST = 2_000_000
# Tutorials log every error or reward. Snapshots share one copy of each such list.
_LONG, _MOST_LOGS, _SCALARS = 5000, 8, {float, int, bool, str}
_SETS = (set, frozenset)
_keepers: "WeakValueDictionary[int, Keeper]" = WeakValueDictionary()


class KeptInPlace:
    """Is not copied. Its attributes are saved, and put back into it."""


class Unchanging:
    """Is neither copied nor saved."""


class Keeper(Unchanging):
    """Holds what one program's snapshots refer to."""

    _count = 0

    def __init__(self) -> None:
        self.kept: dict[int, Any] = {}
        self.logs: list[list[Any]] = []
        self.is_too_large = False
        self.number = Keeper._count = Keeper._count + 1
        _keepers[self.number] = self

    def reduce(self, agent: object, attributes: object, random: Random) -> tuple[Any, ...]:
        """For `__reduce__`. The run's generator goes through the run's own pickle, to stay one."""
        if self.is_too_large:
            raise pickle.PicklingError("too large")
        file = io.BytesIO()
        try:
            _Saver(file, self, (agent, random)).dump((attributes, _numpy_state()))
        except Exception as error:  # Their objects can refuse in any way.
            raise pickle.PicklingError(str(error)) from None
        data = file.getvalue()
        self.is_too_large = len(data) > LARGEST
        if self.is_too_large:
            raise pickle.PicklingError("too large")
        return _revive, (self.number, type(agent), data, random)

    def log_with(self, items: list[Any]) -> int | None:
        """The log that starts with these items, made or lengthened if need be."""
        for index, log in enumerate(self.logs):
            known = len(log)
            if log[:_LONG] != items[:_LONG] or not _SCALARS.issuperset(map(type, items[known:])):
                continue
            log.extend(items[known:])
            if items == (log if len(log) == len(items) else log[: len(items)]):
                return index
            del log[known:]
        if len(self.logs) == _MOST_LOGS or not _SCALARS.issuperset(map(type, items)):
            return None
        self.logs.append(items[:])
        return len(self.logs) - 1


class _Saver(pickle.Pickler):
    def __init__(self, file: io.BytesIO, keeper: Keeper, outside: tuple[object, ...]) -> None:
        super().__init__(file)
        self.keeper, self.outside = keeper, [id(each) for each in outside]

    def persistent_id(self, value: Any) -> tuple[int, int, int] | None:
        if type(value) is list and len(value) > _LONG:
            log = self.keeper.log_with(value)
            return None if log is None else (id(value), log, len(value))
        if isinstance(value, _SETS):
            raise pickle.PicklingError("A rebuilt set may list its members in another order.")
        return None

    def reducer_override(self, value: Any) -> Any:
        state: object
        if id(value) in self.outside:
            return _fetch, (self.outside.index(id(value)),)
        if isinstance(value, FunctionType | type) and not _is_importable(value):
            state = _state_of_class(value) if isinstance(value, type) else _state_of(value)
        elif isinstance(value, KeptInPlace) or (isinstance(value, ModuleType) and _is_own(value)):
            state = {name: held for name, held in vars(value).items() if not _is_special(name)}
        elif isinstance(value, Unchanging | ModuleType):
            state = None
        else:
            return NotImplemented
        self.keeper.kept[id(value)] = value
        return _fetch, (id(value),), state, None, None, _put_back


class _Loader(pickle.Unpickler):
    def __init__(self, data: bytes, keeper: Keeper, outside: tuple[object, ...]) -> None:
        super().__init__(io.BytesIO(data))
        self.fetch = (keeper.kept | dict(enumerate(outside))).__getitem__
        self.logs, self.lists = keeper.logs, dict[int, list[Any]]()

    def persistent_load(self, key: tuple[int, int, int]) -> list[Any]:
        identity, log, length = key
        return self.lists.setdefault(identity, self.logs[log][:length])

    def find_class(self, module: str, name: str) -> Any:
        is_fetch = (module, name) == (__name__, _fetch.__name__)
        return self.fetch if is_fetch else super().find_class(module, name)


def _fetch(key: int) -> Any:
    """Names, in a snapshot, what `_Loader.fetch` does."""


def _revive(number: int, kind: type, data: bytes, random: Random) -> Any:
    agent: object = object.__new__(kind)
    try:
        attributes, numpy_state = _Loader(data, _keepers[number], (agent, random)).load()
    except Exception as error:
        raise pickle.UnpicklingError(str(error)) from None
    if numpy_state:
        sys.modules["numpy.random"].set_state(numpy_state)
    for name, value in attributes.items():
        setattr(agent, name, value)
    return agent


def _numpy_state() -> Any:
    module = sys.modules.get("numpy.random")
    return module and module.get_state()


def _state_of(function: FunctionType) -> tuple[Any, ...] | None:
    if not _may_change(function):
        return None
    cells = {}
    for index, cell in enumerate(function.__closure__ or ()):
        with suppress(ValueError):  # It has no value yet.
            cells[index] = cell.cell_contents
    return cells, function.__defaults__, function.__kwdefaults__, dict(vars(function))


def _state_of_class(kind: type) -> tuple[Any, ...] | None:
    if issubclass(kind, Enum):
        return None
    # A dataclass's `__repr__` holds a set, which is empty between calls.
    members = [member for name, member in vars(kind).items() if name != "__repr__"]
    methods = [getattr(member, "__func__", member) for member in members]
    return _data_of(kind), list(filter(_may_change, methods))


def _data_of(kind: type) -> dict[str, Any]:
    named = {name: value for name, value in vars(kind).items() if not _is_special(name)}
    return {name: value for name, value in named.items() if not hasattr(type(value), "__get__")}


def _put_back(owner: Any, state: Any) -> None:
    if isinstance(owner, FunctionType):
        cells, owner.__defaults__, owner.__kwdefaults__, owner.__dict__ = state
        for index, value in cells.items():
            (owner.__closure__ or ())[index].cell_contents = value
        return
    now, then = (_data_of(owner), state[0]) if isinstance(owner, type) else (vars(owner), state)
    for name in [name for name in now if name not in then and not _is_special(name)]:
        delattr(owner, name)
    for name, value in then.items():
        setattr(owner, name, value)


def _is_importable(value: FunctionType | type) -> bool:
    found: object = sys.modules.get(value.__module__)
    for name in value.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is value and value.__module__ != MODULE_NAME


def _may_change(function: object) -> bool:
    """The reader's functions, and whatever wraps one, such as a cache."""
    code = getattr(function, "__code__", None)
    return code is not None and (code.co_filename == FILE_NAME or bool(code.co_freevars))


def _is_own(module: ModuleType) -> bool:
    return module.__name__ == MODULE_NAME


def _is_special(name: str) -> bool:
    return (name.startswith("__") and name.endswith("__")) or name == "_abc_impl"
