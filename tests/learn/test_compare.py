import csv
import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from small_sets import write_real_set, write_small_set

from omniflow.batch.clip_maker import ClipMaker
from omniflow.batch.identity import identify
from omniflow.batch.set_folder import claim, publish
from omniflow.cli import main
from omniflow.config.generate import Config
from omniflow.dataset.check.whole_set import find_faults
from omniflow.dataset.reader import Dataset
from omniflow.errors import InputError
from omniflow.learn.background_test import background_test, disturbed, performances
from omniflow.learn.card import Card
from omniflow.learn.compare import Sets, compare, every_preset
from omniflow.learn.examples import read_examples
from omniflow.learn.members import read_members
from omniflow.learn.model import MODEL_FILE, Model, load_model
from omniflow.learn.recipes import read_recipe
from omniflow.learn.training import train

TINY = ["train_cfg.max_epochs=1", "train_dataloader.num_workers=0", "model.backbone.width=4"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_small_set(tmp_path_factory.mktemp("set"), clips=9, frames=6, size=64, clips_per_room=3)


@pytest.fixture(scope="module")
def backgrounds(tmp_path_factory):
    root = tmp_path_factory.mktemp("backgrounds")
    shape = {"clips": 7, "clips_per_room": 6, "frames": 4, "fps": 4, "size": 96, "modalities": ["mask", "keypoints"]}
    config = Config(backgrounds="bare,cluttered,people", splits="test", seed=2, actions="walk,drinking", **shape)
    claim(root, identify(config), config.clips)
    maker = ClipMaker(config)
    for index in range(config.clips):
        publish(root, index, lambda folder, index=index: maker.make(index, folder))
    return root


@pytest.fixture(scope="module")
def streams(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("streams")
    compare(read_members(["c3d_late_cpu", "c3d_early_cpu", "c3d_rgb_cpu"], TINY), Sets(data), out)
    return out


def subjects(data, split="test"):
    return [example.subject for example in read_examples(data, [split])]


def test_fusions_share_their_members_and_hold_them_in_one_file(streams, data, tmp_path):
    assert len(list(streams.rglob(MODEL_FILE))) == 4
    late = load_model(shutil.copy(streams / "c3d_late_cpu" / MODEL_FILE, tmp_path / "alone"))
    rgb, flow = (load_model(streams / f"c3d_{name}_cpu").scores(subjects(data)) for name in ("rgb", "flow"))
    assert late.recognizer.needs == ("rgb", "flow")
    assert np.allclose(late.scores(subjects(data)), (rgb + flow) / 2)


def test_early_fusion_is_linear_in_the_normalized_features(streams, data):
    early, clips = load_model(streams / "c3d_early_cpu"), subjects(data)
    parts = [load_model(streams / f"c3d_{name}_cpu").recognizer.features(clips) for name in ("rgb", "flow")]
    joined = np.hstack([part / np.linalg.norm(part, axis=1, keepdims=True) for part in parts])
    arrays = early.recognizer.store()[1]
    odds = np.exp(joined @ arrays["linear/weights"] + arrays["linear/biases"])
    assert np.allclose(early.scores(clips), odds / odds.sum(axis=1, keepdims=True), atol=1e-5)


def test_a_fusion_from_compare_is_the_one_that_train_makes(streams, data):
    written = (streams / "c3d_late_cpu" / MODEL_FILE).stat().st_mtime_ns
    train(read_recipe("c3d_late_cpu", TINY), data, streams / "c3d_late_cpu")
    assert (streams / "c3d_late_cpu" / MODEL_FILE).stat().st_mtime_ns == written


def test_assignments_reach_the_members_that_they_are_for():
    changes = ["train_cfg.max_epochs=3", "c3d_flow_cpu.samples=7", "steps.Adapt.beta=0.02", "c=2"]
    options = read_recipe("c3d_early_cpu", changes).options
    rgb, flow = (member.recipe.options.config for member in options.members)
    assert rgb["train_cfg"]["max_epochs"] == flow["train_cfg"]["max_epochs"] == 3 and options.c == 2
    assert flow["samples"] == 7 != rgb["samples"] and "Adapt" in rgb["steps"] and "Adapt" not in flow["steps"]


def test_a_fusion_knows_whom_its_finished_members_learnt_from(data, tmp_path):
    other = write_small_set(tmp_path / "other", clips=6, size=64, clips_per_room=1, actions=("walk", "drinking"))
    own = write_small_set(tmp_path / "own", clips=2, size=64, actions=("walk", "drinking"))
    member = train(read_recipe("skeleton_svm"), other, tmp_path / "svm 1")
    (tmp_path / "both.yaml").write_text("kind: Fusion\nmembers: [svm 1, silhouettes]\n")
    fused = train(read_recipe(tmp_path / "both.yaml"), own, tmp_path / "fused")
    assert "room 3 of seed 0" in member.card.seen and set(member.card.seen) <= set(fused.card.seen)
    assert (tmp_path / "fused" / "silhouettes" / MODEL_FILE).exists()
    with pytest.raises(InputError, match="differ in their actions: fall_on_face"):
        train(read_recipe(tmp_path / "both.yaml"), data, tmp_path / "odd")


@pytest.mark.parametrize(
    ("text", "changes", "message"),
    [
        ("members: [silhouettes]", [], "members: .*at least 2"),
        ("members: [silhouettes, own.yaml]", [], "itself a fusion"),
        ("members: [silhouettes, silhouettes]", [], "two models are called"),
        ("members: [silhouettes, skeleton_svn]", [], "did you mean 'skeleton_svm'"),
        ("members: [silhouettes, skeleton_svm]", ["size=8"], "write MODEL.KEY=VALUE"),
        ("members: [silhouettes, skeleton_svm]", ["join=early"], "silhouettes is none"),
    ],
)
def test_a_wrong_fusion_is_refused_before_any_training(text, changes, message, data, tmp_path):
    (tmp_path / "own.yaml").write_text(f"kind: fusion\n{text}\n")
    with pytest.raises(InputError, match=message):
        train(read_recipe(tmp_path / "own.yaml", changes), data, tmp_path / "run")
    assert not list(tmp_path.rglob(MODEL_FILE))


def test_every_recognizer_is_listed_in_one_size():
    small, full = set(every_preset()), set(every_preset(full=True))
    assert {"posec3d_cpu", "c3d_early_cpu", "skeleton_svm", "silhouettes_lda"} <= small
    assert {name.removesuffix("_cpu") for name in small} == full and len(small) == len(full)


def test_the_command_writes_one_comparison_and_resumes(data, backgrounds, tmp_path, capsys, monkeypatch):
    real = write_real_set(tmp_path / "real $x$", clips=6)
    out = tmp_path / "out"
    line = ["compare", "--data", data, "--out", out, "--models", "skeleton_svm,silhouettes", "--epochs", 1]

    def run():
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, [*line, "--background", backgrounds, "--test", real])))
        assert not stopped.value.code
        return {row["Model"]: row for row in csv.DictReader((out / "comparison.csv").read_text().splitlines())}

    rows = run()
    assert "has no mask" in capsys.readouterr().out and (out / "comparison.png").stat().st_size
    assert rows["skeleton_svm"]["On real $x$"] and not rows["silhouettes"]["On real $x$"]
    assert all(row["Drop with people"] and float(row["MB"]) > 0 for row in rows.values())
    first = json.loads((out / "comparison.json").read_text())["entries"]
    monkeypatch.setattr("omniflow.learn.classic.shared.Classic.train", None)
    run()
    again = json.loads((out / "comparison.json").read_text())["entries"]
    assert [entry["result"] for entry in again] == [entry["result"] for entry in first]  # with their own timings


def test_a_model_whose_modality_is_lacking_is_left_out(tmp_path):
    poses = write_small_set(tmp_path / "poses", clips=9, clips_per_room=3, size=48, modalities=["keypoints"])
    comparison = compare(read_members(["silhouettes", "skeleton_svm"]), Sets(poses), tmp_path / "out")
    assert [entry.name for entry in comparison.entries] == ["skeleton_svm"] and "no mask" in comparison.notes[0]


def test_unfit_sets_and_folders_are_refused_first(data, tmp_path):
    members = read_members(["skeleton_svm"])
    with pytest.raises(InputError, match="generate background"):
        compare(members, Sets(data, background=data), tmp_path)
    (tmp_path / "comparison.md").write_text("mine")
    with pytest.raises(InputError, match="overwritten"):
        compare(members, Sets(data), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["comparison.md"]


def test_a_background_set_passes_the_check(backgrounds):
    assert not list(find_faults(Dataset(backgrounds)))


def test_a_model_that_is_misled_by_people_drops_only_there(backgrounds):
    def scores(subjects):
        clips = [getattr(subject.film[0], "clip", subject.film) for subject in subjects]
        return np.eye(2)[[int((clip.action == "walk") == (len(clip.people) == 1)) for clip in clips]]

    card = Card(name="a", kind="a", actions=("drinking", "walk"), merge={}, seconds=1, fps=4, seen=())
    result = background_test(Model(card, SimpleNamespace(scores=scores, needs=(), adapted_to=())), backgrounds)
    assert result["performances"] == 2 and result["drop"] == {"cluttered": 0, "people": 1}
    assert result["interval"] == {"cluttered": [0, 0], "people": [1, 1]}


def test_the_background_reaches_joints_and_masks(backgrounds):
    shown = performances(read_examples(backgrounds), backgrounds)[0]
    bare, crowded = shown["bare"], shown["people"]
    assert np.array_equal(disturbed(bare, bare).keypoints, bare.subject.keypoints)
    there, here = (each.clip.store.keypoint_arrays["keypoints"][:, 0, :, 2] for each in (bare, crowded))
    there[:, 9:11], here[:, 9], here[:, 10] = 2, 1, 2
    crowded.clip.store.boxes = np.full_like(crowded.clip.store.boxes, [0, 0, 96, 96])
    subject = disturbed(crowded, bare)
    assert not subject.keypoints[:, 9, 2].any() and subject.keypoints[:, 10, 2].all()
    assert np.array_equal(subject.pictures(0).instances == 1, crowded.clip[0].classes == 1)


@pytest.mark.long
def test_every_preset_is_compared_on_a_tiny_set(data, tmp_path):
    offline = ["train_cfg.max_epochs=1", "model.backbone.pretrained=null"]
    comparison = compare(read_members(every_preset(), offline), Sets(data), tmp_path)
    assert [entry.name for entry in comparison.entries] == every_preset() and not comparison.notes
