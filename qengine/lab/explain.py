"""The last step in words and numbers: choose, act, update."""

from ..agents import Agent
from ..agents.double import DoubleQ
from ..agents.dqn import DQN
from ..agents.dyna import DynaQ
from ..agents.replay import Replay
from ..agents.traces import Traces
from ..rules import Rates, epsilon_greedy, expected_sarsa, q_learning, sarsa
from ..table import Row
from ..text.numbers import format_number
from ..text.wording import _, translatable
from ..training import Step
from ..world import GridWorld
from ..world.maps import CLIFF, EXIT, GOAL, PIT

# A line is a list of pieces: a text, and the idea that it stands for, which gives its colour.
Piece = tuple[str, str]
Line = list[Piece]

ACTION_NAMES = (
    translatable("up"),
    translatable("right"),
    translatable("down"),
    translatable("left"),
)
_ARRIVALS = {
    GOAL: translatable("It reached the goal: the episode ends."),
    EXIT: translatable("It took the small exit: the episode ends."),
    PIT: translatable("It fell into a pit: the episode ends."),
    CLIFF: translatable("It fell off the cliff: back to the start."),
}


def explain(world: GridWorld, agent: Agent, step: Step) -> dict[str, object]:
    outcome = step.outcome
    known_rule = agent.rule in (q_learning, sarsa, expected_sarsa) and agent.is_built_in
    ahead = Row(step.next_values)
    # With no old value, no reward and α = γ = 1, a rule gives just its value of the next state.
    plain = Rates(1.0, 1.0, step.rates.epsilon)
    next_value = agent.rule(0.0, 0.0, ahead, step.next_action, plain) if known_rule else None
    target = None if next_value is None else outcome.reward + step.rates.gamma * next_value
    return {
        "state": step.state,
        "action": step.action,
        "direction": outcome.direction,
        "entered": outcome.entered,
        "next_state": outcome.next_state,
        "ended": outcome.ended,
        "valued": _valued_actions(agent, step, ahead),
        "u": step.u,
        "epsilon": step.epsilon,
        "reward": outcome.reward,
        "old": step.old,
        "next_value": next_value,
        "target": target,
        "new": step.new,
        "choose": _choose(world, agent, step),
        "act": _act(world, step),
        "update": _update(agent, step, next_value, target),
    }


def cell_name(world: GridWorld, state: int) -> str:
    return "({},\N{NO-BREAK SPACE}{})".format(*world.cell(state))


def _words(text: str) -> Line:
    return [(text, "")]


def _line(template: str, **terms: float) -> Line:
    """Fill in <name> slots with numbers that keep the colour of their idea."""
    line: Line = []
    for index, part in enumerate(template.replace(">", "<").split("<")):
        if index % 2 == 0 or part not in terms:
            line.append((part, ""))
        else:
            follows_sign = line[-1][0].endswith(("+ ", "− ", "× "))
            text = format_number(terms[part])
            line.append((f"({text})" if terms[part] < 0 and follows_sign else text, part))
    return [piece for piece in line if piece[0]]


def _choose(world: GridWorld, agent: Agent, step: Step) -> list[Line]:
    place = {"cell": cell_name(world, step.state), "action": _(ACTION_NAMES[step.action])}
    if step.u is None:
        return [_words(_("At {cell} you chose {action}.", **place))]
    if agent.choose is not epsilon_greedy:
        return [_words(_("At {cell} your code chose {action}.", **place))]
    digits = 3  # Enough that the two numbers differ when they are printed.
    while digits < 17 and format_number(step.u, digits) == format_number(step.epsilon, digits):
        digits += 1
    u, epsilon = format_number(step.u, digits), format_number(step.epsilon, digits)
    if step.u < step.epsilon:
        lines = [f"u = {u} < ε = {epsilon}", _("Explored at {cell}: {action}, at random.", **place)]
    else:
        lines = [
            f"u = {u} ≥ ε = {epsilon}",
            _("Exploited at {cell}: {action}, a best move.", **place),
        ]
    return [_words(text) for text in lines]


def _act(world: GridWorld, step: Step) -> list[Line]:
    outcome = step.outcome
    words = {
        "action": _(ACTION_NAMES[step.action]),
        "direction": _(ACTION_NAMES[outcome.direction]),
        "cell": cell_name(world, outcome.entered),
    }
    if outcome.entered == step.state and outcome.direction == step.action:
        move = _("Tried {action}, stayed at {cell}.", **words)
    elif outcome.entered == step.state:
        move = _("Tried {action}, slipped {direction}, stayed at {cell}.", **words)
    elif outcome.direction != step.action:
        move = _("Tried {action}, slipped {direction} to {cell}.", **words)
    elif world.wind[step.state % world.width]:
        move = _("Went {action}, and the wind blew: now at {cell}.", **words)
    else:
        move = _("Went {action} to {cell}.", **words)
    lines = [_line(_("Reward r = <reward>"), reward=outcome.reward), _words(move)]
    if arrival := _ARRIVALS.get(world.tiles[outcome.entered]):
        lines.append(_words(_(arrival)))
    if step.cut_off:
        lines.append(_words(_("Step limit: the episode is cut off.")))
    return lines


def _update(agent: Agent, step: Step, next_value: float | None, target: float | None) -> list[Line]:
    if next_value is None or target is None:
        text = _("Your code took Q(s,a) from <old> to <new>.")
        return [_line(text, old=step.old, new=step.new)]
    numbers = {
        "old": step.old,
        "new": step.new,
        "reward": step.outcome.reward,
        "next": next_value,
        "target": target,
        "error": target - step.old,
        "alpha": step.rates.alpha,
        "gamma": step.rates.gamma,
    }
    if isinstance(agent, DQN):
        lines = [
            _("target = <reward> + <gamma> × <next> = <target>"),
            _("TD error <error> · after descent, Q(s,a): <old> → <new>"),
        ]
    else:
        lines = [
            "Q ← <old> + <alpha> × [<reward> + <gamma> × <next> − <old>]",
            _("target <target> · TD error <error> · new value <new>"),
        ]
    lines.append(_source_of_next_value(agent, step))
    return [_line(text, **numbers) for text in [*lines, *_extra_work(agent)]]


def _source_of_next_value(agent: Agent, step: Step) -> str:
    if step.outcome.ended:
        return _("The next state is terminal, so it counts <next>.")
    action = _(ACTION_NAMES[step.next_action])
    if isinstance(agent, DoubleQ):
        learner, judge = ("A", "B") if agent.updated == 0 else ("B", "A")
        return _(
            "Table {learner} picks {action}; table {judge} values it at <next>.",
            learner=learner,
            judge=judge,
            action=action,
        )
    if isinstance(agent, DQN) and agent.settings.target_sync:
        return _("<next> is the target network's best next value.")
    if agent.rule is sarsa:
        return _("<next> is the value of {action}, chosen to be taken next.", action=action)
    if agent.rule is expected_sarsa:
        weights = action_weights(step.next_values, step.rates.epsilon)
        terms = (
            f"{format_number(weight, 3)}×{format_number(value, 3)}"
            for weight, value in zip(weights, step.next_values, strict=True)
        )
        return "<next> = " + " + ".join(terms)
    return _("<next> is the best value in the next cell.")


def _extra_work(agent: Agent) -> list[str]:
    if isinstance(agent, DoubleQ):
        return [_("The coin chose table {name} to learn.", name="AB"[agent.updated])]
    if isinstance(agent, Traces):
        if agent.was_cut:
            return [_("The move was not greedy, so the trace was cut.")]
        return [_("Earlier moves that share the change: {count}.", count=len(agent.used) - 1)]
    if isinstance(agent, DynaQ):
        return [_("Imagined updates after it: {count}.", count=len(agent.rehearsed))]
    if isinstance(agent, Replay | DQN):
        return [
            _(
                "Steps replayed: {count}, from a buffer of {size}.",
                count=len(agent.rehearsed),
                size=len(agent.buffer.steps),
            )
        ]
    return []


def action_weights(values: list[float], epsilon: float) -> list[float]:
    """The chance that ε-greedy takes each action."""
    greedy = Row(values).greedy
    return [
        epsilon / len(values) + ((1 - epsilon) / len(greedy) if action in greedy else 0)
        for action in range(len(values))
    ]


def _valued_actions(agent: Agent, step: Step, ahead: Row) -> list[int]:
    """The actions in the next cell whose values went into the target."""
    if step.outcome.ended:
        return []
    if agent.rule is expected_sarsa:
        return list(range(len(ahead.values)))
    return [step.next_action] if agent.rule is sarsa else ahead.greedy
