from types import SimpleNamespace

import numpy as np
import pytest

from omniflow.errors import InputError
from omniflow.learn.classes import Classes, parse_merge
from omniflow.learn.scoring import score
from omniflow.learn.summary import describe, save_confusion
from omniflow.learn.tables import csv_text, markdown

ACTIONS = ("drinking", "fall_on_face", "rugpull", "turn_left", "walk", "walk_old_man")


def example(action, take=None, captured=True, counts_as=()):
    return SimpleNamespace(
        action=action, take=take or str(id(object())) + action, captured=captured, counts_as=counts_as
    )


def scored(examples, answers, actions=ACTIONS, merge=None):
    classes = Classes.of(actions, merge or {})
    return score(classes, examples, classes.merged(np.eye(len(actions))[[actions.index(each) for each in answers]]))


def test_a_class_that_is_answered_but_absent_does_not_count_and_keeps_its_row():
    result = scored([example("drinking"), example("drinking"), example("walk")], ["drinking", "rugpull", "walk"])
    assert result["mean_class_accuracy"] == 0.75
    assert result["top1"] == pytest.approx(2 / 3)
    assert result["classes"] == list(ACTIONS)
    assert np.argwhere(result["confusion"]).tolist() == [[0, 0], [0, 2], [4, 4]]


def test_top5_is_left_out_with_five_classes_or_fewer():
    assert scored([example("walk")], ["walk"], ACTIONS[1:])["top5"] is None
    classes, falling = Classes.of(ACTIONS, {}), np.linspace(1, 0, 6)
    assert score(classes, [example("walk"), example("walk_old_man")], np.array([falling, falling]))["top5"] == 0.5


def test_re_renders_do_not_narrow_the_interval():
    takes = [example("walk", str(take)) for take in range(10)]
    answers = ["walk"] * 6 + ["drinking"] * 4
    once, again = scored(takes, answers), scored(takes * 20, answers * 20)
    fresh = scored([example("walk", str(take)) for take in range(200)], answers * 20)
    assert again["interval"] == once["interval"]
    assert np.ptp(fresh["interval"]) < np.ptp(once["interval"]) / 3
    assert once["interval"][0] < 0.6 < once["interval"][1]


def test_built_in_motion_is_reported_apart():
    filler = example("rugpull", captured=False)
    result = scored([example("walk"), filler], ["drinking", "rugpull"])
    assert (result["motion"], result["clips"], result["mean_class_accuracy"]) == ("captured", 1, 0)
    assert result["builtin"]["mean_class_accuracy"] == 1
    assert scored([filler], ["rugpull"])["motion"] == "builtin"


def test_a_real_action_counts_as_any_of_its_answers():
    stroll = example("stroll", counts_as=("walk", "walk_old_man"))
    result = scored([stroll] * 4, ["walk", "walk_old_man", "walk_old_man", "turn_left"])
    assert result["recall"] == {"walk": 0.75}
    assert result["confusion"][4] == [0, 0, 0, 1, 3, 0]


@pytest.mark.parametrize("merge", [{}, {"fall": ["Fall On Face", "rugpull"], "no_fall": ["rest"]}])
def test_fall_recall_and_false_alarms(merge):
    examples = [example("fall_on_face")] * 2 + [example("walk")] * 4
    result = scored(examples, ["rugpull", "walk", "walk", "drinking", "walk", "rugpull"], merge=merge)
    assert (result["fall_recall"], result["false_alarms"]) == (0.5, 0.25)
    assert not merge or result["confusion"] == [[1, 1], [1, 3]]


@pytest.mark.parametrize(
    ("groups", "message"),
    [(["a=wakl"], "did you mean 'walk'"), (["a=walk", "b=walk"], "in both a and b"), (["walk"], "CLASS=ACTION")],
)
def test_wrong_groups_are_refused(groups, message):
    with pytest.raises(InputError, match=message):
        Classes.of(ACTIONS, parse_merge(groups))


def test_users_names_stay_text(tmp_path):
    name = r"=$\bad{|<b>$"
    result = scored([example(name)], [name], (name, "walk")) | {"model": name, "split": "test", "left_out": {}}
    save_confusion(result, tmp_path / "confusion.png")
    assert (tmp_path / "confusion.png").stat().st_size > 1000
    assert r"\|\<b\>" in describe(result)
    assert csv_text([{"a": name, "b": -1.5}]).splitlines()[1] == f"'{name},-1.5"
    assert markdown([{"a": "turn_left"}]).splitlines()[2] == "| turn_left |"
