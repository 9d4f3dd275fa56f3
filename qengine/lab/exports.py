"""A run as CSV. Every field is a number or one of our own words, so none can be a formula."""

from collections.abc import Iterable

from ..planning.greedy import read_table
from .timeline import Timeline


def q_table_csv(timeline: Timeline) -> str:
    world, run = timeline.world, timeline.run
    if run.agent.holds != "q":
        acting = world.acting if run.agent.holds != "nothing" else []
        cells = ((*world.cell(at), run.agent.value(at), run.visits[at]) for at in acting)
        return _csv("row,column,value,visits", cells)
    q = read_table(world, run.agent.table)
    rows = ((*world.cell(state), *row, run.visits[state]) for state, row in enumerate(q) if row)
    return _csv("row,column,up,right,down,left,visits", rows)


def episodes_csv(timeline: Timeline) -> str:
    """One line for each episode, or for each group of them once there are too many to list."""
    count = timeline.run.episode
    if timeline.is_planning:
        series = timeline.log.series()
        return _csv(
            "sweep,start_value", zip(map(int, series["episode"]), series["value"], strict=True)
        )
    if count <= len(timeline.listed):
        rows = ((number, *row) for number, row in enumerate(timeline.listed.first(count), 1))
        return _csv("episode,reward,steps,max_q_start", rows)
    lasts, *means = timeline.log.series().values()
    firsts = range(1, count + 1, timeline.log.width)
    groups = zip(firsts, map(int, lasts), *means, strict=True)
    return _csv("first_episode,last_episode,mean_reward,mean_steps,mean_max_q_start", groups)


def _csv(header: str, rows: Iterable[Iterable[float]]) -> str:
    return "".join(f"{line}\r\n" for line in [header, *(",".join(map(repr, row)) for row in rows)])
