"""Independent answers, and random worlds to ask about. Nothing here uses the engine's planning."""

from decimal import Decimal, localcontext
from math import inf

from qengine import GridWorld, Run, make_settings
from qengine.planning.greedy import read_table

BUILT_IN = [
    "q-learning",
    "sarsa",
    "expected-sarsa",
    "double-q",
    "q-lambda",
    "sarsa-lambda",
    "dyna-q",
    "replay",
    "dqn",
]


def world_of(**settings):
    return GridWorld(make_settings(settings))


def start(**settings):
    return Run(make_settings(settings))


def q_of(run):
    return read_table(run.world, run.agent.table)


def random_map(random, height, width, weights):
    """`weights` are for floor, wall, goal, exit, pit and cliff."""
    tiles = random.choices(".#GEPC", weights, k=height * width)
    tiles[random.randrange(len(tiles))] = "S"
    return "/".join("".join(tiles[at : at + width]) for at in range(0, len(tiles), width))


def exact_q(world, gamma):
    """Q* by policy iteration in 150 digits. γ = 1 is taken as 1 − 10⁻⁵⁰, and the vast as ±∞."""
    with localcontext(prec=150):
        discount = Decimal(gamma) if gamma < 1 else 1 - Decimal("1e-50")
        model = [
            [_exact_outcomes(world, possible) for possible in world.outcomes[state]]
            for state in world.acting
        ]
        policy = [0] * len(model)
        while True:
            values = _solve([moves[at] for moves, at in zip(model, policy, strict=True)], discount)
            q = [
                [sum(p * (r + discount * values[to]) for p, r, to in move) for move in moves]
                for moves in model
            ]
            better = [
                row.index(max(row)) if max(row) > row[at] + Decimal("1e-80") else at
                for row, at in zip(q, policy, strict=True)
            ]
            if better == policy:
                rows = ([float(v) * (1 if abs(v) < 1e25 else inf) for v in row] for row in q)
                return dict(zip(world.acting, rows, strict=True))
            policy = better


def _exact_outcomes(world, possible):
    """(chance, reward, next unknown), where −1 is the end of the episode."""
    total = sum(Decimal(o.chance) for o in possible)
    return [
        (
            Decimal(o.chance) / total,
            Decimal(o.reward),
            -1 if o.ended else world.acting.index(o.next_state),
        )
        for o in possible
    ]


def _solve(moves, discount):
    size = len(moves)
    matrix = [[Decimal(i == j) for j in range(size + 1)] for i in range(size)]
    for row, move in zip(matrix, moves, strict=True):
        for chance, reward, to in move:
            row[size] += chance * reward
            if to >= 0:
                row[to] -= discount * chance
    for i in range(size):
        pivot = matrix[i] = [x / matrix[i][i] for x in matrix[i]]
        for k, row in enumerate(matrix):
            if k != i and row[i]:
                matrix[k] = [x - row[i] * y for x, y in zip(row, pivot, strict=True)]
    return [*(row[size] for row in matrix), 0]
