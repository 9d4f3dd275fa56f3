import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qengine import LabError
from qengine.tasks import goals
from qengine.tasks.hand_ins import read_hand_in, write_hand_in
from qengine.tasks.quizzes import mark_choice, mark_number
from qengine.tasks.students import numbers_for, seed_for
from qengine.worker.tasks import Commands
from tests.homework import RIGHT, hand_in

SETUP = "world=two-exits&epsilon=1&episodes=200"
GOAL = {"setup": SETUP, "free": ["gamma"], "claims": ["rate(ending == 'exit') == 1"], "seeds": 3}
JSON = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@pytest.mark.parametrize(
    ("picked", "right", "slips"),
    [([0, 2], True, []), ([2], False, []), ([0, 1, 2, 3], False, [1, 3])],
)
def test_several_are_right_only_if_all_and_no_others_are_picked(picked, right, slips):
    mark = mark_choice([0, 2], picked)
    assert (mark["right"], mark["slips"]) == (right, slips)


@pytest.mark.parametrize("typed", ["0.062", "0.063", " ,0625 ", "1/16", "6.25%"])
def test_a_number_is_right_however_it_is_written_or_rounded(typed):
    assert mark_number(0.0625, [0.125], 3, typed)["right"]


def test_a_wrong_number_is_told_from_a_rough_one_and_a_known_slip():
    assert mark_number(0.0625, [1, 0.125], 3, "1/8")["slips"] == [1]
    assert "Close" in mark_number(0.0625, [], 3, "0.06")["message"]
    assert mark_number(13, [], 0, "12")["message"] == "Not yet."


def test_a_students_numbers_ignore_how_the_name_is_typed_and_never_change():
    assert seed_for(" ZOE\u0308\u00a0 Li", "quiz:a") == seed_for("zoë li", "quiz:a")
    assert seed_for("１２３", "quiz:a") == seed_for("123", "quiz:a") != seed_for("123", "quiz:b")
    # A homework set with one release may be marked with the next.
    assert numbers_for(seed_for("123", "quiz:a"), {"b": range(99), "a": range(99)}) == {
        "a": 69,
        "b": 18,
    }
    texts = Commands({}).personal_problem("123", "problem:a", "sarsa")["texts"]
    assert [texts[name] for name in ("old", "reward", "up", "alpha", "gamma")] == [
        "0.35",
        "0",
        "−0.3",
        "0.1",
        "0.5",
    ]
    assert "new" not in texts


def test_a_task_is_judged_on_the_settings_that_the_lab_ended_with():
    # The small exit pays 0.3 after 3 moves and the goal 1 after 6, so γ³ = 0.3 is the turn.
    assert goals.judge(GOAL, f"{SETUP}&gamma=0.6")["met"]
    assert not goals.judge(GOAL, f"{SETUP}&gamma=0.75")["met"]
    changed_late = goals.judge(GOAL, f"{SETUP}&changes=900:gamma:0.6")
    assert changed_late == goals.judge(GOAL, "world=two-exits&epsilon=1&gamma=0.6&steps=3")


def test_a_task_refuses_other_changes_and_endless_runs(monkeypatch):
    with pytest.raises(LabError, match=r"differs .* in: .*Seed"):
        goals.judge(GOAL, f"{SETUP}&seed=5")
    monkeypatch.setattr(goals, "MOST_STEPS", 3000)
    with pytest.raises(LabError, match="over 3,000 steps"):
        goals.judge(GOAL, SETUP)


def test_a_handed_in_file_reads_back_and_says_when_it_cannot():
    text = hand_in("Zoë", RIGHT)
    assert json.loads(write_hand_in(read_hand_in(text))) == json.loads(text)
    for content, words in [
        (text[:-9], "cut short"),
        ('{"kind": "qlearn-lab experiment"}', "not homework"),
        (hand_in("Zoë", {}, v=2), "newer version"),
        (hand_in("Zoë", {}, v=None), "damaged"),
        (hand_in(" ", {}), "name or student number"),
        (" " * 2_000_001, "too large"),
    ]:
        with pytest.raises(LabError, match=words):
            read_hand_in(content)


@given(st.sampled_from(["course", "homework", "student", "saved", "answers"]), JSON)
def test_any_value_in_a_file_is_read_or_refused(key, value):
    try:
        work = read_hand_in(json.dumps(json.loads(hand_in("Zoë", RIGHT)) | {key: value}))
    except LabError:
        return
    assert isinstance(work[key], dict if key == "answers" else str)
