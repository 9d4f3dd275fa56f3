"""What the API and its summary say is what happened."""

from random import Random

import pytest
from pytest import approx

import qengine
from qengine import LabError, RunStopped, Settings
from qengine.agents.report import td_numbers
from qengine.experiments.advice import fitting_limit
from qengine.rules import Rates
from qengine.text.lines import Line
from tests.engine.oracles import q_of, start, world_of

SNAKE = "/".join(["S#...#...", *[".#.#.#..."] * 6, "...#...G."])


def test_a_run_in_which_every_episode_is_cut_off_says_so_with_a_remedy_that_works():
    summary = repr(qengine.run(map=SNAKE, episodes=200))
    assert "Every episode was cut off at the step limit of 100" in summary
    solved = qengine.run(summary.split()[-1].rstrip("."), map=SNAKE, episodes=500)
    assert solved.path.ending == "goal"
    assert "cut off" not in repr(solved) + repr(qengine.run(world="teleports", episodes=3))


def carved_maze(random):
    cells, trail = {(0, 0): "S"}, [(0, 0)]
    while trail:
        row, column = trail[-1]
        ways = [(row + d, column + r) for d, r in [(0, 2), (2, 0), (0, -2), (-2, 0)]]
        if ways := [to for to in ways if to not in cells and 0 <= min(to) <= max(to) < 9]:
            trail.append(to := random.choice(ways))
            cells[to] = cells[(row + to[0]) // 2, (column + to[1]) // 2] = "."
        else:
            trail.pop()
    cells[8, 8] = "G"
    return ["".join(cells.get((row, column), "#") for column in range(9)) for row in range(9)]


def test_the_limit_that_fits_a_maze_gets_it_solved():
    assert fitting_limit(world_of()) == 100
    for seed in range(12):
        rows = carved_maze(Random(seed))
        result = qengine.run(map=rows, limit=fitting_limit(world_of(map=rows)), episodes=300)
        assert result.path.ending == "goal"


@pytest.mark.parametrize(
    "call",
    [
        lambda: qengine.run(learning_rate=0.1),
        lambda: qengine.run("Learning-Rate=0.1", algo="sarsa"),
    ],
)
def test_a_typed_learning_rate_is_refused_where_it_would_do_nothing(call):
    with pytest.raises(LabError, match="set alpha"):
        call()


def test_a_link_with_an_idle_setting_still_opens_and_names_it():
    result = qengine.run("#learning_rate=0.1&lambda=0.3&exit_reward=2&alpha=0.5&episodes=9")
    assert result.q == qengine.run(episodes=9).q
    assert "no effect here: exit_reward, lambda, learning_rate." in repr(result)
    assert "no effect" not in repr(qengine.run(algo="dqn", learning_rate=0.01, steps=3))


@pytest.mark.parametrize(
    ("typed", "key"), [("discount", "gamma"), ("living_reward", "step_reward")]
)
def test_another_courses_name_for_a_setting_leads_to_ours(typed, key):
    with pytest.raises(LabError, match=f"Did you mean {key}\\?"):
        qengine.run(**{typed: 0.5})


def test_settings_made_directly_bring_their_world_and_are_checked():
    assert Settings(world="cliff", lambda_=0.5) == qengine.make_settings(
        {"world": "cliff", "λ": 0.5}
    )
    assert qengine.Run(Settings(world="cliff")).world.width == 12
    with pytest.raises(LabError, match="out of range"):
        Settings(alpha=7)


def test_the_optimum_follows_gamma_and_the_world():
    result = qengine.run(episodes=1)
    assert max(result.optimal_q[12]) == approx(0.9**5)
    result.run.change({"gamma": 0.5})
    assert max(result.optimal_q[12]) == approx(0.5**5)
    result.run.change({"goal_reward": 2})
    assert result.optimal_v[12] == approx(2 * 0.5**5)


def test_the_start_has_its_optimum_though_one_of_its_moves_never_ends():
    result = qengine.run(map="../G#/.#/S.", wind="2,0", gamma=1, step_reward=-1, goal_reward=10)
    assert "Optimum:    10" in repr(result)


def test_an_interrupted_result_counts_its_steps_and_carries_on_to_the_links_bits():
    result = qengine.Result(qengine.read_link("world=slippery&steps=900").experiment)
    learn, calls = result.run.agent.learn, iter(range(555))

    def until_ctrl_c(*given):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return learn(*given)

    result.run.agent.learn = until_ctrl_c
    with pytest.raises(KeyboardInterrupt):
        result.train()
    assert result.total_steps == sum(result.run.visits) == 555
    assert result.train().q == qengine.run(result.link).q


def test_a_stopped_dqn_is_as_its_last_whole_step_left_it():
    failed, whole = (start(algo="dqn", learning_rate=10) for _ in range(2))
    with pytest.raises(RunStopped):
        failed.advance(3000)
    whole.advance(failed.total_steps)
    assert q_of(failed) == q_of(whole)


@pytest.mark.parametrize(
    ("old", "reward", "printed"),
    [(0.3 - 1.055e-15, 0.3, "0.3 − 0.3 = 0"), (1 - 3.052e-05, 1.0, "1 − 1 = 0")],
)
def test_an_error_too_small_to_show_in_its_terms_is_printed_as_zero(old, reward, printed):
    line = Line("{target} − {old} = {error}", **td_numbers(old, reward, 0.0, Rates(0.5, 0.9, 0.0)))
    assert "".join(text for text, _idea in line.pieces()) == printed


def test_the_agent_keeps_its_values_when_a_wall_lands_on_it():
    run = start(map="S..G", schedule="2:map:S.#G", q0=1, alpha=1)
    run.drive(qengine.RIGHT)
    run.drive(qengine.RIGHT)
    assert (run.state, run.episode_steps, run.world.tiles) == (0, 2, "S.#G")
    assert (q_of(run)[1], run.afresh().map) == ([1, 0.9, 1, 1], "S..G")
