"""The lab as the page drives it: commands in, frames out."""

import csv
import io
import math
from array import array
from base64 import b64decode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qengine
from qengine import LabError
from qengine.lab import timeline
from qengine.lab.episode_log import MOST_POINTS, EpisodeLog
from qengine.lab.frame import build_frame
from qengine.lab.session import Session
from qengine.worker.lab import Controller

BUILT_IN = [name for name in qengine.ALGORITHMS if name != "custom"]
ON_SCREEN = (
    *("settings", "q", "grid", "beside", "step", "agent", "optimum", "display", "link"),
    *("episode", "episode_steps", "total_steps", "epsilon", "last_return", "mean_return"),
)


class Page:
    """Adds up the changes that the controller sends, as the page does."""

    def __init__(self, link="", worlds=None):
        self.controller = Controller(worlds)
        self.frame = {}
        self.do("open", link=link)

    def do(self, name, **arguments):
        self.frame |= self.controller.act(name, **arguments)
        while self.controller.session.busy:
            self.frame |= self.controller.work()
        return self.frame

    def walk(self, steps):
        return self.do("seek", step=self.frame["total_steps"] + steps)

    def ask(self, name, **arguments):
        return self.controller.questions[name](**arguments)

    @property
    def screen(self):
        charts = {key: value for key, value in self.frame["series"].items() if key != "label"}
        return {key: self.frame[key] for key in ON_SCREEN} | {"charts": charts}


def numbers(packed):
    return list(array("d", b64decode(packed)))


def words(lines):
    return ["".join(text for text, _term in line) for line in lines]


unit = st.floats(0, 1)
commands = st.one_of(
    st.tuples(st.just("walk"), st.integers(1, 40)),
    st.tuples(st.just("episodes"), st.fixed_dictionaries({"count": st.integers(1, 3)})),
    st.tuples(st.just("seek"), st.fixed_dictionaries({"episode": st.integers(0, 4)})),
    st.tuples(st.just("drive"), st.fixed_dictionaries({"action": st.integers(0, 3)})),
    st.tuples(st.just("back"), st.just({})),
    st.tuples(
        st.just("set"),
        st.fixed_dictionaries(
            {
                "changes": st.dictionaries(
                    st.sampled_from(["alpha", "gamma", "epsilon", "epsilon_decay", "lambda"]),
                    unit,
                    min_size=1,
                    max_size=2,
                )
            }
        ),
    ),
)
edits = st.one_of(
    st.tuples(
        st.just("paint"),
        st.fixed_dictionaries(
            {"cells": st.lists(st.integers(0, 15), max_size=3), "tile": st.sampled_from(".#SGEPC")}
        ),
    ),
    st.tuples(st.just("resize"), st.just({"rows": "3", "columns": "5"})),
    st.tuples(st.just("show"), st.just({"display": {"show": "error", "path": "on"}})),
    st.tuples(st.sampled_from(["reset", "undo", "redo"]), st.just({})),
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    algo=st.sampled_from(BUILT_IN),
    world=st.sampled_from(["classic", "slippery", "noisy", "windy"]),
    history=st.lists(st.one_of(commands, commands, commands, edits), min_size=4, max_size=25),
)
def test_any_history_survives_a_link_and_a_file(algo, world, history):
    page = Page(f"world={world}&algo={algo}&limit=25&batch=1")
    for name, arguments in history:
        if name == "walk":
            page.walk(arguments)
        elif name != "drive" or not algo.startswith("sarsa"):
            page.do(name, **arguments)
    assert page.frame == build_frame(page.controller.session)
    assert Page(page.frame["link"]).screen == page.screen
    reopened = Page()
    reopened.do("open_file", text=page.ask("saved_file"))
    assert reopened.screen == page.screen
    flat = [value for row in qengine.run(page.frame["link"]).q if row for value in row]
    assert flat == [value for value in numbers(page.frame["q"]) if not math.isnan(value)]


@pytest.mark.parametrize("algo", BUILT_IN)
def test_going_back_shows_each_moment_as_it_was(algo):
    page = Page(f"world=slippery&algo={algo}&epsilon_decay=0.99&batch=1&limit=20")
    seen = {}
    for episode in range(1, 111):
        page.do("episodes", count=1)
        if episode in (7, 64):
            page.do("set", changes={"gamma": 0.5 + episode / 200, "epsilon": 0.4})
        seen[episode] = page.screen
    for episode in (109, 3, 64, 63, 7, 110, 50):
        page.do("seek", episode=episode)
        assert page.screen == seen[episode]
    before = page.screen
    page.do("step")
    page.do("back")
    assert page.screen == before
    assert page.frame["furthest_episode"] == 110


def test_a_change_in_the_past_replaces_the_future():
    page = Page("episodes=60&changes=400:gamma:0.5")
    page.do("seek", episode=2)
    steps = page.frame["total_steps"]
    page.do("set", changes={"alpha": "0,25"})
    assert page.frame["furthest_episode"] == 2
    page.do("seek", episode=60)
    assert page.screen == Page(f"episodes=60&changes={steps}:alpha:0.25").screen


def test_the_panel_shows_the_update_done_by_hand():
    page = Page("map=S.G&step_reward=-0.04&alpha=0.1&q0=0.5")
    step = page.do("drive", action=qengine.RIGHT)["step"]
    assert words(step["update"])[:2] == [
        "Q ← 0.5 + 0.1 × [−0.04 + 0.9 × 0.5 − 0.5]",
        "target 0.41 · TD error −0.09 · new value 0.491",
    ]
    step = page.do("drive", action=qengine.RIGHT)["step"]
    assert (step["next_value"], step["target"], step["new"]) == (0, 1, 0.55)


@pytest.mark.parametrize("algo", BUILT_IN[:8])
def test_the_numbers_shown_always_add_up(algo):
    page = Page(f"world=slippery&algo={algo}&q0=0.3&step_reward=-0.1&limit=15")
    for _ in range(150):
        step = page.do("step")["step"]
        assert step["target"] == step["reward"] + 0.9 * step["next_value"]
        assert step["new"] == pytest.approx(
            step["old"] + 0.5 * (step["target"] - step["old"]), abs=1e-15
        )
        assert ("Explored" in words(step["choose"])[1]) == (step["u"] < 0.2)


def test_skip_stops_at_the_first_update_that_changes_a_value():
    stepped, skipped = Page(), Page()
    while (step := stepped.do("step")["step"])["new"] == step["old"]:
        pass
    skipped.do("skip")
    assert skipped.screen == stepped.screen


def test_skip_gives_up_where_nothing_ever_changes():
    assert "No update changed" in Page("alpha=0").do("skip")["notice"]


def test_a_huge_run_reports_progress_keeps_its_link_and_stops():
    controller = Controller()
    frame = controller.act("open", link="episodes=1000000000")
    assert 0 < frame["job"]["progress"] < 0.01
    assert "episodes=1000000000" in frame["link"]
    assert controller.act("pause")["job"] is None


def test_taking_over_answers_only_once_the_run_is_reached():
    frame = Controller().act("take_over", link="steps=200000")
    assert (frame["total_steps"], frame["job"]) == (200_000, None)


def test_a_refused_command_loses_nothing():
    page = Page("algo=sarsa&episodes=5")
    before = build_frame(page.controller.session)
    for name, arguments in [
        ("set", {"changes": {"alpha": "nan"}}),
        ("paste", {"text": "S..\n.."}),
        ("resize", {"rows": "51", "columns": "4"}),
        ("open", {"link": before["link"][:-9]}),
        ("open_file", {"text": "{"}),
        ("drive", {"action": 0}),
    ]:
        with pytest.raises(LabError):
            page.do(name, **arguments)
        assert build_frame(page.controller.session) == before


def test_edits_reset_the_agent_and_undo_a_stroke_at_a_time():
    page = Page("episodes=5")
    page.do("paint", cells=[2], tile="#")
    page.do("paint", cells=[7, 12], tile="#", same_stroke=True)
    assert page.frame["settings"]["map"] == "..#G/.#.#/..../S..."
    assert page.frame["total_steps"] == 0
    assert "No exit can be reached" in page.frame["notice"]
    assert page.do("paint", cells=[0], tile="S")["settings"]["map"] == "S.#G/.#.#/..../...."
    page.do("undo")
    assert page.do("undo")["settings"]["map"] == "...G/.#.P/..../S..."
    assert page.do("redo")["settings"]["map"] == "..#G/.#.#/..../S..."


def test_resizing_keeps_a_start_and_fits_the_wind():
    changed = Page("world=windy").do("resize", rows="2", columns="5")["settings"]
    assert (changed["map"], changed["wind"]) == ("...../S....", "0,0,0,1,1")


def test_a_link_to_an_authors_world_outlives_changes_to_it():
    mine = {"map": "S.G", "goal_reward": "5"}
    page = Page("world=mine&episodes=3", {"mine": mine})
    assert Page(page.frame["link"], {"mine": mine}).screen == page.screen
    later = Page(page.frame["link"], {"mine": {"map": "S..G"}, "classic": {"slip": "0.5"}})
    assert later.frame["q"] == page.frame["q"]


@pytest.mark.parametrize("more", [{}, {"world": "cliff"}])
def test_code_that_does_not_run_stays_out_of_the_link(more):
    frame = Page().do("set", changes={"algo": "sarsa", "code": "secret = 1", **more})
    assert "code=" not in frame["link"]


def test_value_iteration_moves_the_reward_one_cell_a_sweep():
    page = Page("map=S..G")
    page.do("look", measures=False, sweeps=True, inside=False)
    found = [numbers(page.do("sweep")["beside"][0]["numbers"])[:3] for _ in range(4)]
    assert found == [[0, 0, 1], [0, 0.9, 1], [0.81, 0.9, 1], [0.81, 0.9, 1]]
    assert page.frame["sweep_change"] == 0


def test_error_and_policy_value_are_measured_against_the_optimum():
    page = Page("map=SG&epsilon=1&episodes=300&show=error")
    measures = page.do("look", measures=True, sweeps=False, inside=False)["measures"]
    errors, values = numbers(measures["error"]), numbers(measures["policy"])
    # Untrained, it acts at random: V = 1/4 + 3/4 × 0.9 V.
    assert (errors[0], values[0]) == pytest.approx((1, 0.25 / 0.325))
    assert (errors[-1], values[-1]) == pytest.approx((0, 1), abs=1e-9)
    assert page.frame["grid"]["wrong"] == []


def test_a_wrong_arrow_is_marked_and_a_loop_is_named():
    page = Page("map=S.G&step_reward=0.01&moves=0:u&steps=1&show=error&path=on")
    assert page.frame["grid"]["wrong"] == [0]
    assert "loops" in page.frame["grid"]["path_note"]


def test_the_hidden_map_gives_nothing_away():
    page = Page("show=hidden&moves=0:u&steps=1")
    assert page.frame["grid"]["rows"] == ["????", "????", ".???", ".???"]
    cell = page.do("inspect", state=3)["inspected"]
    assert (cell["tile"], cell["values"], cell["optimal"]) == ("?", None, None)


def test_the_previous_run_is_named_by_what_differs():
    page = Page("episodes=4")
    frame = page.do("set", changes={"algo": "sarsa"})
    assert (frame["previous"]["label"], frame["series"]["label"]) == ("Q-learning", "SARSA")
    assert numbers(frame["previous"]["reward"]) == qengine.run(episodes=4).returns


def test_csv_exports_hold_the_exact_numbers(monkeypatch):
    page, result = Page("world=slippery&episodes=30"), qengine.run(world="slippery", episodes=30)
    cells = list(csv.reader(io.StringIO(page.ask("q_table_csv"))))[1:]
    assert [list(map(float, row[2:6])) for row in cells] == [row for row in result.q if row]
    page.do("seek", episode=10)
    episodes = list(csv.DictReader(io.StringIO(page.ask("episodes_csv"))))
    assert [int(row["steps"]) for row in episodes] == result.lengths[:10]

    monkeypatch.setattr(timeline, "MOST_LISTED_EPISODES", 100)
    groups = list(csv.DictReader(io.StringIO(Page("episodes=1025").ask("episodes_csv"))))
    lengths = qengine.run(episodes=1025).lengths
    assert (groups[-1]["first_episode"], groups[-1]["last_episode"]) == ("1025", "1025")
    assert float(groups[0]["mean_steps"]) == (lengths[0] + lengths[1]) / 2


def test_the_log_gives_the_same_means_however_episodes_arrive():
    values = [math.sin(index) for index in range(5003)]
    whole, pieces = EpisodeLog(), EpisodeLog()
    whole.add(values, [1] * len(values), values)
    for start in range(0, len(values), 37):
        part = values[start : start + 37]
        pieces.add(part, [1] * len(part), part)
    assert pieces.series() == whole.series()
    means = [
        math.fsum(part) / len(part) for at in range(0, 5003, 8) if (part := values[at : at + 8])
    ]
    assert whole.series()["reward"] == pytest.approx(means)


def test_past_a_million_episodes_the_lab_is_bounded_and_right():
    page = Page("map=SG&epsilon=0&episodes=1100000")
    kept = page.controller.session.timeline
    assert len(kept.milestones) <= timeline.MOST_MILESTONES
    assert len(kept.listed) == timeline.MOST_LISTED_EPISODES
    series = page.frame["series"]
    assert len(numbers(series["episode"])) <= MOST_POINTS
    assert numbers(series["episode"])[-1] == 1_100_000
    assert set(numbers(series["reward"])) == {1.0}
    extra_steps = page.frame["total_steps"] - 1_100_000
    assert page.do("seek", episode=1_000_001)["total_steps"] == 1_000_001 + extra_steps


def test_a_diverged_run_says_why_and_can_be_rewound():
    page = Page("algo=dqn&learning_rate=10&episodes=500")
    assert "diverged" in page.frame["failure"]
    assert page.do("seek", episode=0)["failure"] is None


def test_a_recalled_future_replays_as_it_was_and_only_on_its_own_run():
    first = Session()
    first.open("world=slippery&changes=900:gamma:0.5&steps=3000")
    first.settle()
    end = build_frame(first)
    first.transport.seek(step=100)
    first.settle()
    rewound = build_frame(first)

    again, other = Session(), Session()
    for session, link in ((again, rewound["link"]), (other, "world=slippery&seed=2")):
        session.open(link, future=rewound["future"])
        session.settle()
    assert build_frame(other)["future"] is None
    assert build_frame(again)["furthest_episode"] == end["episode"]
    again.transport.seek(step=3000)
    again.settle()
    assert build_frame(again)["q"] == end["q"]


def test_the_timelines_last_notch_is_the_last_step_even_within_an_episode():
    page = Page("episodes=20")
    for action in (0, 1, 1):
        end = dict(page.do("drive", action=action))
    assert end["timeline"] == {"at": 21, "end": 21, "unit": "episode"}
    assert page.do("scrub", to=0)["total_steps"] == 0
    assert page.do("scrub", to=20)["total_steps"] == end["total_steps"] - 3
    assert page.do("scrub", to=21) == end


def test_in_the_first_episode_the_timeline_counts_steps():
    page = Page("steps=5")
    assert page.do("scrub", to=2)["timeline"] == {"at": 2, "end": 5, "unit": "step"}
    assert page.screen == Page("steps=2").screen


def test_undo_with_no_stroke_made_does_nothing():
    page = Page()
    page.do("set", changes={"world": "cliff", "algo": "sarsa"})
    trained = dict(page.do("episodes", count=5))
    assert not trained["can_undo"]
    assert page.do("undo") == trained


def test_undo_gives_back_the_run_that_an_edit_replaced():
    page = Page("changes=30:alpha:0.2&episodes=40")
    page.do("seek", episode=12)
    before, future = page.screen, page.frame["future"]
    page.do("paint", cells=[0], tile="#")
    page.do("episodes", count=3)
    edited = page.screen
    assert (page.do("undo")["future"], page.screen) == (future, before)
    page.do("redo")
    assert page.screen == edited
    # Another learner has no earlier run: it gets only the map back.
    page.do("set", changes={"algo": "sarsa"})
    settings = page.do("undo")["settings"]
    assert (settings["algo"], settings["map"]) == ("sarsa", before["settings"]["map"])


def test_a_run_is_named_by_what_it_trained_with():
    page = Page("episodes=5")
    page.do("set", changes={"alpha": 0.1})
    page.do("reset")
    page.do("episodes", count=5)

    def labels():
        return page.frame["previous"]["label"], page.frame["series"]["label"]

    page.do("set", changes={"alpha": 0.9})
    assert labels() == ("α step size 0.5", "α step size 0.1")
    page.do("step")
    assert labels() == ("α step size 0.5", "α step size 0.1 → 0.9")


def test_neither_a_frame_nor_a_file_carries_the_pages_layout():
    page = Page("episodes=2&view=lab&path=on")
    assert "view" not in page.frame["link"] + page.ask("saved_file")
    assert "view=lab" in page.ask("shared_link", view="lab")


def test_the_readout_names_the_episode_of_the_last_step():
    page = Page("map=S.G&moves=0:rr")
    assert page.frame["step_episode"] == 0
    assert [page.do("step")["step_episode"] for _ in range(3)] == [1, 1, 2]
