"""The small language of claims and computed numbers: arithmetic and comparisons in Python's syntax.

A name stands for one number on the demo's own seed, and for an array of them, one for each of
many seeds, inside mean(), median() and rate(). numpy does the same arithmetic on both.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from site_builder.support.errors import BuildError, suggest

Lookup = Callable[[str, bool], Any]
"""A name's value: on the demo's own seed or, given True, over many seeds."""

_LONGEST = 500
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Not: np.logical_not,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
_FUNCTIONS: dict[str, tuple[str, Callable[..., Any]]] = {
    "abs": ("abs(x)", np.abs),
    "min": ("min(a, b)", np.minimum),
    "max": ("max(a, b)", np.maximum),
    "near": ("near(a, b, margin)", lambda a, b, margin: np.abs(a - b) <= margin),
    "mean": ("mean(x)", np.mean),
    "median": ("median(x)", np.median),
    "rate": ("rate(condition)", lambda holds: np.mean(as_condition(holds))),
}
_OVER_SEEDS = ("mean", "median", "rate")
_AS_TYPED = str.maketrans(
    {"−": "-", "×": "*", "^": "**", "≤": "<=", "≥": ">=", "‘": "'", "’": "'", "\n": " "}
)


@lru_cache(maxsize=1024)
def parse(text: str) -> ast.expr:
    if len(text) > _LONGEST:
        raise BuildError("This expression is too long", hint=f"Keep to {_LONGEST} characters.")
    try:
        return ast.parse(text.translate(_AS_TYPED).strip(), mode="eval").body
    except (SyntaxError, ValueError):
        hint = "Write it like value > 0.5 or ending == 'goal'."
        raise BuildError(f'Cannot read "{text.strip()}"', hint=hint) from None


def as_condition(value: Any) -> Any:
    if np.asarray(value).dtype != bool:
        raise BuildError("This is a value, not a condition", hint="Compare it, as in value > 0.5.")
    return value


@dataclass
class Evaluation:
    lookup: Lookup
    words: tuple[str, ...] = ()
    """The texts that a measure can be. Any other is a typing mistake."""
    found: dict[str, Any] = field(default_factory=dict)
    """What each name and statistic came to, to show when a claim is false."""

    def of(self, text: str, many: bool = False) -> Any:
        try:
            with np.errstate(all="ignore"):
                return self._value(parse(text), many)
        except (TypeError, OverflowError):
            hint = "Use numbers with numbers, and compare text with == or !=."
            raise BuildError(f'Cannot work out "{text.strip()}"', hint=hint) from None

    def _value(self, node: ast.expr, many: bool) -> Any:
        match node:
            case ast.Constant(value=int() | float() as number):
                return float(number)
            case ast.Constant(value=str() as word):
                if word not in self.words:
                    raise BuildError(f"No measure is ever '{word}'", hint=suggest(word, self.words))
                return word
            case ast.Name(name):
                return self._noted(name, self._named(name, many), many)
            case ast.Attribute(ast.Name(beat), name):
                return self._noted(f"{beat}.{name}", self.lookup(f"{beat}.{name}", many), many)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self._value(operand, many))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self._value(left, many), self._value(right, many))
            case ast.BoolOp(op, parts):
                conditions = [as_condition(self._value(part, many)) for part in parts]
                return reduce(_OPERATORS[type(op)], conditions)
            case ast.Compare(left, ops, rest) if all(type(op) in _OPERATORS for op in ops):
                sides = [self._value(side, many) for side in (left, *rest)]
                pairs = zip(ops, sides, sides[1:], strict=False)
                return reduce(np.logical_and, [_OPERATORS[type(op)](a, b) for op, a, b in pairs])
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(node, name, arguments, many)
        hint = "Use numbers such as 0.5, names, + - * / **, comparisons, and, or, not."
        raise BuildError(f'Cannot use "{ast.unparse(node)}" here', hint=hint)

    def _named(self, name: str, many: bool) -> Any:
        try:
            return self.lookup(name, many)
        except BuildError as error:
            if name in self.words:
                raise BuildError(error.message, hint=f"Put text in quotes: '{name}'.") from None
            raise

    def _call(self, node: ast.expr, name: str, arguments: list[ast.expr], many: bool) -> Any:
        if name not in _FUNCTIONS:
            raise BuildError(f'Unknown function "{name}"', hint=suggest(name, _FUNCTIONS))
        usage, function = _FUNCTIONS[name]
        if len(arguments) != usage.count(",") + 1:
            hint = f"Write {usage}, and decimals with a point."
            raise BuildError(f'Wrong arguments in "{ast.unparse(node)}"', hint=hint)
        over_seeds = name in _OVER_SEEDS
        result = function(*(self._value(each, many or over_seeds) for each in arguments))
        return self._noted(ast.unparse(node), result, many) if over_seeds else result

    def _noted(self, text: str, value: Any, many: bool) -> Any:
        if not many:
            self.found[text] = value
        return value
