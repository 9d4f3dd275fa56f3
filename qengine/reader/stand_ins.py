"""Modules that tutorials import and the page does not have: what stands in, or what to write."""

import sys
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

from ..text.wording import _
from .mistakes import CodeError

# Names that mean the same share an entry, which is written for the first of them.
_WITHOUT_NUMPY = {
    "zeros": {"np.zeros((n, m))": "[[0.0] * m for _ in range(n)]", "np.zeros(n)": "[0.0] * n"},
    "ones": {"np.ones((n, m))": "[[1.0] * m for _ in range(n)]", "np.ones(n)": "[1.0] * n"},
    "full": {"np.full((n, m), x)": "[[x] * m for _ in range(n)]"},
    "zeros_like": {"np.zeros_like(q)": "[[0.0] * len(row) for row in q]"},
    "array asarray": {"np.array(row)": "list(row)"},
    "copy": {"np.copy(q)": "[row[:] for row in q]"},
    "arange": {"np.arange(n)": "list(range(n))"},
    "argmax": {"np.argmax(row)": "row.index(max(row))"},
    "argmin": {"np.argmin(row)": "row.index(min(row))"},
    "max amax": {"np.max(row)": "max(row)"},
    "min amin": {"np.min(row)": "min(row)"},
    "maximum": {"np.maximum(a, b)": "max(a, b)"},
    "minimum": {"np.minimum(a, b)": "min(a, b)"},
    "clip": {"np.clip(x, low, high)": "min(max(x, low), high)"},
    "sum": {"np.sum(row)": "sum(row)"},
    "mean average": {"np.mean(row)": "sum(row) / len(row)"},
    "std": {"np.std(row)": "statistics.pstdev(row)"},
    "dot": {"np.dot(u, v)": "sum(a * b for a, b in zip(u, v))"},
    "abs": {"np.abs(x)": "abs(x)"},
    "all": {"np.all(row == x)": "all(value == x for value in row)"},
    "any": {"np.any(row == x)": "x in row"},
    "round": {"np.round(x, n)": "round(x, n)"},
    "where flatnonzero argwhere nonzero": {
        "np.flatnonzero(row == x)": "[a for a, value in enumerate(row) if value == x]"
    },
    "exp": {"np.exp(x)": "math.exp(x)", "np.exp(row)": "[math.exp(x) for x in row]"},
    "log": {"np.log(x)": "math.log(x)"},
    "sqrt": {"np.sqrt(x)": "math.sqrt(x)"},
    "inf": {"np.inf": "math.inf"},
    "random.rand random.random": {"np.random.rand()": "random.random()"},
    "random.uniform": {"np.random.uniform(a, b)": "random.uniform(a, b)"},
    "random.randint": {"np.random.randint(n)": "random.randrange(n)"},
    "random.randn random.normal": {"np.random.randn()": "random.gauss(0, 1)"},
    "random.binomial": {"np.random.binomial(1, p)": "int(random.random() < p)"},
    "random.choice": {
        "np.random.choice(n)": "random.randrange(n)",
        "np.random.choice(items)": "random.choice(items)",
        "np.random.choice(items, p=p)": "random.choices(items, p)[0]",
    },
    "random.seed": {"np.random.seed(n)": "random.seed(n)"},
    "random.default_rng": {"np.random.default_rng()": "random.Random()"},
}


def without_numpy(used: list[str]) -> CodeError:
    """What to write in place of each numpy call that the code makes."""
    if not used:
        return CodeError(_("This page has no numpy, and your code uses none. Delete this line."))
    rows = [row for name in used for row in _in_place_of(name)]
    modules = [m for m in ("math", "random", "statistics") if any(f"{m}." in b for _a, b in rows)]
    rows.insert(0, ("import numpy", "import " + ", ".join(modules) if modules else _("nothing")))
    rows.append(("q[state, action]", "q[state][action]"))
    reason = _("This page has no numpy. Lists do the same here. For each of these, write:")
    return CodeError(reason, table=rows)


def _in_place_of(name: str) -> list[tuple[str, str]]:
    for names, ways in _WITHOUT_NUMPY.items():
        if name in names.split():
            return [(call.replace(names.split()[0], name), ways[call]) for call in ways]
    return [(f"np.{name}", _("a loop over a list"))]


class _Unseen:
    """Takes any call, since a plot has nowhere to appear. The lab draws its own charts."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_given: Any, **_named: Any) -> "_Unseen":
        return self

    __getitem__ = __call__

    def __iter__(self) -> Iterator["_Unseen"]:
        return iter((self, self))


class _Progress(_Unseen):
    def __init__(self, items: Iterable[Any] = (), *_given: Any, **_named: Any) -> None:
        self.items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self.items)


def decoration(package: str) -> Any:
    """Progress bars and plots, which change nothing that is learned."""
    if package == "matplotlib":
        return _Unseen()
    if package != "tqdm":
        return None
    module = ModuleType(package)
    vars(module).update(tqdm=_Progress, trange=lambda *ends, **_named: _Progress(range(*ends)))
    return module


def fresh_functools() -> ModuleType:
    """Without its C parts. Recursion through C overflows a browser's stack some 400 calls deep."""
    from contextlib import nullcontext
    from importlib.util import find_spec, module_from_spec

    spec = find_spec("functools")
    assert spec and spec.loader
    module, compiled = module_from_spec(spec), sys.modules["_functools"]
    sys.modules["_functools"] = None  # type: ignore[assignment]
    try:
        spec.loader.exec_module(module)
    finally:
        sys.modules["_functools"] = compiled
    vars(module).update(RLock=nullcontext, partial=compiled.partial, reduce=compiled.reduce)
    return module
