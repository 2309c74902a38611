import json

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from real_sets import imported, main_returning
from small_sets import write_real_set, write_small_set

from omniflow.camera.lens import Lens
from omniflow.dataset.pictures import encode_picture
from omniflow.imports.estimators import DIS
from omniflow.imports.films import Video
from omniflow.learn.flow.estimator import Raft
from omniflow.learn.flow.evaluate import BASELINES
from omniflow.learn.flow.pairs import Labelled, choose_pairs
from omniflow.learn.flow.scores import Scores, Truth
from omniflow.learn.flow.warping import warp_errors
from omniflow.learn.flow.windows import plan_windows
from omniflow.viewer.video import mp4_bytes


def sliding(width=96, height=64, count=4):
    """A pattern that moves 2 px right and 1 px up in each frame."""
    noise = np.random.default_rng(0).integers(0, 256, (height // 4, width // 4, 3), np.uint8)
    return [np.roll(cv2.resize(noise, (width, height)), (-frame, 2 * frame), (0, 1)) for frame in range(count)]


@pytest.fixture
def video(tmp_path):
    (path := tmp_path / "own/walk/zoë 1.mp4").parent.mkdir(parents=True)
    path.write_bytes(mp4_bytes(sliding(), 15))
    return path


@pytest.fixture
def seen(monkeypatch):
    """DIS stands in for the network, so that results are known. Lists the sizes that it is given."""
    sizes = []

    def refine(network, firsts, seconds, updates):
        sizes.append(firsts.shape[:1:-1])
        pictures = (((each + 1) * 127.5).round().byte().permute(0, 2, 3, 1).numpy() for each in (firsts, seconds))
        return [torch.from_numpy(DIS.flows(*pictures)).permute(0, 3, 1, 2)]

    monkeypatch.setattr("omniflow.learn.flow.estimator.refine", refine)
    return sizes


def test_scores_by_hand():
    """One row: a person at the centre, an occluded person, occluded floor, floor, and a pixel outside the circle."""
    truth = np.array([[(0, 100), (2, 0), (0, 0), (0, 0), (0, 0)]], np.float32)
    errors = np.array([[(4, 0), (3, 4), (0, 2), (0, 0), (900, 0)]], np.float32)
    occluded, people, valid = np.array([[[0, 1, 1, 0, 0]], [[1, 1, 0, 0, 0]], [[1, 1, 1, 1, 0]]], bool)
    lens, scores = Lens("equidistant", (0, 0), 3.5 * np.eye(2), 1), Scores()
    scores.add(truth + errors, Truth(Labelled(None, None, truth, occluded, people, valid), lens))
    found = scores.summary()
    expected = {"epe_people": 4.5, "epe_circle": 2.75, "epe_occluded": 3.5, "epe_visible": 2, "epe_background": 1}
    expected |= {"epe_people_occluded": 5, "outliers_people": 0.5, "outliers_circle": 0.25, "over_1px_circle": 0.75}
    assert {key: found[key] for key in expected} == expected
    assert [band["epe_circle"] for band in found["by_distance"]] == [4, 5, 2, 0]
    assert [band["epe_people"] for band in found["by_magnitude"]] == [None, 5, None, 4]


def test_eval_always_shows_the_baselines(data, untrained, seen, capsys):
    main_returning("flow", "eval", "--data", data, "--weights", untrained, "--tta", "--json")
    result, pairs = json.loads(capsys.readouterr().out), [pair.read() for pair in choose_pairs(data, "test", 9)]
    lengths = np.concatenate([np.linalg.norm(pair.flow[pair.people], axis=-1) for pair in pairs])
    assert result["baselines"]["zero"]["epe_people"] == pytest.approx(lengths.mean())
    assert list(result["baselines"]) == ["zero", "dis", "without_tta"]
    assert (result["split"], result["pairs"], len(seen)) == ("test", 2, 2 * 9)
    assert 0 < result["epe_circle"] < result["epe_people"] < lengths.mean()


def test_a_set_of_one_room_without_masks(tmp_path, camera, untrained, capsys):
    data = write_small_set(tmp_path / "set", 2, 2, camera=camera, modalities=("rgb", "flow"))
    main_returning("flow", "finetune", "--data", data, "--out", tmp_path / "a.pt", "--weights", untrained, "--steps", 1)
    main_returning("flow", "eval", "--data", data, "--weights", tmp_path / "a.pt", "--updates", 1)
    printed = capsys.readouterr()
    assert all(name in printed.out for name in ("Zero flow", "DIS", "RAFT-small (a.pt)"))
    assert "these are training clips" in printed.err and "props count as people" in printed.err


@pytest.mark.parametrize(
    ("make", "flags", "message"),
    [
        (write_real_set, [], "imported clips have no exact flow"),
        (lambda root: write_small_set(root, 1, 2, 32, modalities=["flow"]), [], "needs rgb"),
        (lambda root: write_small_set(root, 1, 1, 32), [], "two frames or more"),
        (lambda root: write_small_set(root, 1, 2, 32), ["--split", "test"], "no clip is in the test split"),
        (lambda root: write_small_set(root, 1, 2, 32), ["--model", "large"], "holds RAFT-small"),
        (lambda root: root, ["--pairs", "0"], "pairs: should be greater"),
    ],
)
def test_bad_input_is_named(tmp_path, untrained, make, flags, message):
    with pytest.raises(SystemExit, match=message):
        main_returning("flow", "eval", "--data", make(tmp_path), "--weights", untrained, *flags)


@pytest.mark.parametrize(
    ("size", "wanted"), [((40, 37), (128, 128)), ((201, 99), (608, 304)), ((1280, 720), (856, 480))]
)
def test_any_size_is_scaled_and_padded_and_its_vectors_scaled_back(untrained, seen, size, wanted):
    first, second = np.array(sliding(*size, 2))[:, None]
    (flow,) = Raft.load(untrained).flows(first, second)
    assert seen == [wanted] and flow.shape == (*size[::-1], 2)
    assert np.allclose(np.median(flow, axis=(0, 1)), (2, -1), atol=0.15)


def test_only_what_moves_is_looked_at_and_enlarged(untrained, seen):
    frames = np.random.default_rng(0).normal(128, 2, (2, 700, 1000, 3)).astype(np.uint8)
    for frame, pattern in zip(frames, sliding(60, 60, 2), strict=True):
        frame[:60, 940:], frame[400:460, 300:360] = pattern, pattern[::-1, ::-1]
    network = Raft.load(untrained)
    (flow,) = network.flows(*frames[:, None])
    assert len(seen) == 2 and 2 * 60 < min(seen)[0] < 500
    assert np.allclose(np.median(flow[:60, 940:], axis=(0, 1)), (2, -1), atol=0.15)
    assert np.allclose(np.median(flow[400:460, 300:360], axis=(0, 1)), (-2, 1), atol=0.15)
    assert not flow[100:350].any()
    assert not network.flows(frames[:1], frames[:1]).any() and len(seen) == 2


@given(st.integers(2, 9000), st.integers(2, 9000), st.sampled_from([None, 0.5, 8]), st.data())
def test_a_window_holds_its_box_inside_the_frame_in_bounded_memory(width, height, zoom, data):
    x, y = data.draw(st.integers(0, width - 1)), data.draw(st.integers(0, height - 1))
    box = x, y, data.draw(st.integers(1, width - x)), data.draw(st.integers(1, height - y))
    (window,) = plan_windows([box], width, height, zoom)
    start, size = np.reshape(window.seen, (2, 2))
    assert (start >= 0).all() and (start <= box[:2]).all()
    assert (np.add(box[:2], box[2:]) <= start + size).all() and (start + size <= (width, height)).all()
    assert np.prod(window.size) <= (1600 if zoom else 704) ** 2


def test_estimate_writes_flow_and_a_preview_but_never_over_them(video, untrained, seen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main_returning("flow", "estimate", video, "--weights", untrained)
    out = tmp_path / "zoë 1-flow"
    assert sorted(path.stem for path in out.iterdir()) == ["000000", "000001", "000002", "flow", "preview"]
    assert np.allclose(np.median(cv2.readOpticalFlow(str(out / "000002.flo")), axis=(0, 1)), (2, -1), atol=0.15)
    assert Video.open(out / "preview.mp4").count() == 3
    with pytest.raises(SystemExit, match="never overwrite"):
        main_returning("flow", "estimate", video, "--weights", untrained)


def test_estimate_from_pictures_with_a_lens_a_step_and_tta(untrained, seen, tmp_path):
    for number, rgb in enumerate(sliding(count=7), 8):
        (tmp_path / f"{number}.png").write_bytes(encode_picture(rgb, "png"))
    (lens := tmp_path / "lens.yaml").write_text(
        "K: [[20, 0, 90], [0, 20, 66], [0, 0, 1]]\nD: [0, 0, 0, 0]\nresolution: [192, 128]"
    )
    flags = ["--weights", untrained, "--camera", lens, "--format", "kitti", "--frame-step", 2, "--pairs", 2, "--tta"]
    main_returning("flow", "estimate", tmp_path, "--out", tmp_path / "out", *flags)
    assert sorted(path.name for path in (tmp_path / "out").glob("*.png")) == ["000000.png", "000002.png"]
    stored = cv2.imread(str(tmp_path / "out/000002.png"), cv2.IMREAD_UNCHANGED)[..., ::-1]
    assert np.allclose((stored[32, 45, :2] - 32768.0) / 64, (4, -2), atol=0.2)
    assert (stored[32, 45, 2], stored[0, 95, 2]) == (1, 0)


def test_the_import_can_use_raft(video, untrained, seen, tmp_path):
    (clip,) = imported("omnilab", tmp_path / "own", tmp_path / "out", "--weights", untrained)
    assert clip.details["flow"] == "RAFT-small (untrained.pth)" and len(seen) == 3
    assert np.allclose(clip[0].flow_forward[32, 48], (2, -1), atol=0.2)
    with pytest.raises(SystemExit, match="--tta needs --flow raft"):
        imported("omnilab", tmp_path / "own", tmp_path / "other", "--tta")


def test_the_right_flow_has_the_lower_warp_error(video):
    errors = warp_errors(BASELINES, video, "test")
    assert errors["dis"] < 0.5 * errors["zero"]


def test_the_study_gives_one_table_and_a_curve(data, video, untrained, seen, tmp_path, capsys):
    flags = ["--data", data, "--weights", untrained, "--pairs", "1,50", "--steps", 1, "--batch", 1, "--footage", video]
    main_returning("flow", "study", "--out", tmp_path / "study", *flags)
    study = json.loads((tmp_path / "study/test.json").read_text())
    assert [point["pairs"] for point in study["curve"]] == [1, 4]
    table = (tmp_path / "study/test.md").read_text()
    assert table in capsys.readouterr().out and "zoë 1.mp4" in table
    methods = [line.split("|")[1].strip() for line in table.splitlines()[2:]]
    assert methods[:2] + methods[3:] == [
        "Zero flow",
        "DIS",
        "Pretrained",
        "Pretrained, TTA",
        "Fine-tuned",
        "Fine-tuned, TTA",
    ]
    assert cv2.imread(str(tmp_path / "study/test.png")).std() > 0
    with pytest.raises(SystemExit, match="is no flow study"):
        main_returning("flow", "study", "--out", video.parent, *flags)
