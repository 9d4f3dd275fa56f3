"""Reads a reader's source before it runs: what it expects of the lab, and where it could hang."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from textwrap import dedent
from types import CodeType
from typing import TypeGuard

from .limits import FILE_NAME
from .snapshots import Unchanging
from .vocabulary import RATES, is_rate, meaning_of

COUNT_PASS, WATCH, TICK = "__count_pass__", "__watch__", "__tick__"
_Function = ast.FunctionDef | ast.Lambda


class Source(Unchanging):
    def __init__(self, text: str) -> None:
        self.tree = ast.parse(dedent(text.removeprefix("\ufeff").replace("\r\n", "\n")), FILE_NAME)
        self.nodes = list(ast.walk(self.tree))

    @property
    def step_results(self) -> int:
        """How many values it unpacks from `env.step`."""
        counts = (len(names) for names, value in self._unpacked() if _calls(value, "step"))
        return next((count for count in counts if count in (3, 4)), 5)

    @property
    def wants_info_from_reset(self) -> bool:
        """Gymnasium's `reset` gives the state and an `info`. Older code takes just the state."""
        for names, value in self._unpacked():
            if _calls(value, "reset"):
                return _is_info(names[-1]) or self.step_results == 5
        picked = (node.value for node in self.nodes if _is_item(node, 0))
        return any(_calls(v, "reset") or (_is_state(v) and not self.wants_cells) for v in picked)

    @property
    def wants_cells(self) -> bool:
        """Whether it takes a state apart, as a row and a column."""
        return any(
            _is_state(value) and not _is_info(names[-1]) for names, value in self._unpacked()
        ) or any(
            (_is_item(node, 1) or isinstance(node, ast.Starred)) and _is_state(node.value)
            for node in self.nodes
            if isinstance(node, ast.Subscript | ast.Starred)
        )

    @property
    def no_decay(self) -> float:
        """The `epsilon_decay` that leaves ε alone: 1 if it multiplies ε, 0 if it is taken off."""
        for node in self.nodes:
            match node:
                case (
                    ast.AugAssign(target=one, op=ast.Mult(), value=other)
                    | ast.BinOp(left=one, op=ast.Mult(), right=other)
                ) if _means(one, "epsilon") and _means(other, "epsilon_decay"):
                    return 1.0
                case ast.BinOp(left=one, op=ast.Pow()) if _means(one, "epsilon_decay"):
                    return 1.0
        return 0.0

    def indexes_by(self, name: str) -> bool:
        indexes = (node.slice for node in self.nodes if isinstance(node, ast.Subscript))
        return any(_name(index) == name for index in indexes)

    def calls_inside(self, name: str) -> bool:
        """Whether a method calls this other one on `self`."""
        called = (node.func for node in self.nodes if isinstance(node, ast.Call))
        return any(ast.unparse(function) == f"self.{name}" for function in called)

    def paths_into(self, package: str) -> list[str]:
        """What it uses of a package, such as `random.rand`, in the order of its lines."""
        known: dict[str, str] = {}
        for node in self.nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                within = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    known[alias.asname or alias.name] = within + alias.name
        inner = [node.value for node in self.nodes if isinstance(node, ast.Attribute)]
        uses = [n for n in self.nodes if isinstance(n, ast.Attribute | ast.Name) and n not in inner]
        paths = []
        for use in sorted(uses, key=lambda use: (use.lineno, use.col_offset)):
            first, dot, rest = ast.unparse(use).partition(".")
            paths.append(known.get(first, "") + dot + rest)
        prefix = package + "."
        return [
            path.removeprefix(prefix) for path in dict.fromkeys(paths) if path.startswith(prefix)
        ]

    def set_rates(self, rates: Mapping[str, float]) -> dict[str, float]:
        """Put these in place of the α, γ and ε that it starts from. Gives what it had."""
        own = {}
        for name, constant in [*_starting_values(self.tree), *self._passed_in_order()]:
            if (rate := meaning_of(name, RATES)) and is_rate(constant.value):
                own[rate], constant.value = float(str(constant.value)), rates[rate]
        return own

    def compile(self) -> CodeType:
        """With a call in every loop and recursion, through which the lab can stop it."""
        for node in self.nodes:
            if isinstance(node, ast.While):
                node.body.insert(0, ast.copy_location(ast.Expr(_call(COUNT_PASS)), node.test))
            elif isinstance(node, ast.For | ast.comprehension):
                node.iter = ast.copy_location(_call(WATCH, node.iter), node.iter)
            elif isinstance(node, ast.FunctionDef) and _calls_within(node, node.name):
                tick = ast.copy_location(ast.Expr(_call(TICK)), node.body[-1])
                node.body.insert(ast.get_docstring(node) is not None, tick)
        # The page's own modules may be optimised. A reader's asserts must still run.
        return compile(ast.fix_missing_locations(self.tree), FILE_NAME, "exec", optimize=0)

    def _passed_in_order(self) -> Iterator[tuple[str, ast.Constant]]:
        """Numbers in a call such as `q_learning(env, 500, 0.1, 0.99)`, by their parameters."""
        for loop in self.tree.body:
            if isinstance(loop, ast.FunctionDef) and _mentions_env(loop):
                calls = [n for n in self.nodes if isinstance(n, ast.Call) and _calls(n, loop.name)]
                for call in calls:
                    pairs = zip(loop.args.args, call.args, strict=False)
                    yield from ((a.arg, n) for a, n in pairs if isinstance(n, ast.Constant))

    def _unpacked(self) -> Iterator[tuple[list[ast.expr], ast.expr]]:
        for node in self.nodes:
            match node:
                case ast.Assign(targets=[ast.Tuple(elts=[_, *_] as names)], value=value):
                    if not any(isinstance(name, ast.Starred) for name in names):
                        yield names, value


def _starting_values(scope: ast.AST) -> Iterator[tuple[str, ast.Constant]]:
    """Numbers given to names as set-up. One inside an update is part of the algorithm."""
    is_set_up = not isinstance(scope, _Function) or _name(scope) == "__init__"
    is_set_up = is_set_up or _mentions_env(scope)
    pairs: list[tuple[str, ast.expr | None]] = []
    if isinstance(scope, _Function):
        given = scope.args
        pairs += zip([a.arg for a in reversed(given.args)], reversed(given.defaults), strict=False)
        pairs += zip([a.arg for a in given.kwonlyargs], given.kw_defaults, strict=True)
    stores: Counter[str] = Counter()
    for node in _own_nodes(scope):
        match node:
            case ast.FunctionDef() | ast.Lambda() | ast.ClassDef():
                yield from _starting_values(node)
            case ast.Name(ctx=ast.Store()):
                stores[node.id] += 1
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                pairs += zip(map(_name, names), values, strict=False) if is_set_up else []
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target) if is_set_up:
                pairs.append((_name(target), node.value))
            case ast.keyword(arg=str(name)) if is_set_up:
                pairs.append((name, node.value))
    for name, value in pairs:
        # A `discount` that is multiplied as it goes is γ to some power.
        if isinstance(value, ast.Constant) and not (
            stores[name] > 1 and meaning_of(name, ["gamma"])
        ):
            yield name, value


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(scope):
        yield node
        if not isinstance(node, _Function | ast.ClassDef):
            yield from _own_nodes(node)


def _name(node: ast.AST) -> str:
    return str(getattr(node, "id", "") or getattr(node, "attr", "") or getattr(node, "name", ""))


def _means(node: ast.AST, meaning: str) -> bool:
    return meaning_of(_name(node), [meaning]) is not None


def _mentions_env(scope: ast.AST) -> bool:
    return any(_means(node, "env") for node in ast.walk(scope))


def _is_state(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and (_means(node, "state") or _means(node, "next_state"))


def _is_info(node: ast.AST) -> bool:
    return _name(node).startswith(("_", "info"))


def _is_item(node: ast.AST, index: int) -> TypeGuard[ast.Subscript]:
    return isinstance(node, ast.Subscript) and getattr(node.slice, "value", None) == index


def _calls(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and _name(node.func) == name


def _calls_within(scope: ast.AST, name: str) -> bool:
    return any(_calls(node, name) for node in ast.walk(scope))


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
