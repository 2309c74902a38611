import csv
import io
import json

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from real_sets import main_returning
from small_sets import STANDING, ceiling_camera, write_small_set

import omniflow
from omniflow.errors import InputError
from omniflow.imports.films import Video
from omniflow.learn.card import Card
from omniflow.learn.model import Model
from omniflow.learn.predict import NONE, predict, run
from omniflow.learn.predict.tracking import tracks_of
from omniflow.learn.predict.views import VIEW_SIDE, PeopleFinder
from omniflow.viewer.video import mp4_bytes

SIZE, FPS = 640, 12
CAMERA = ceiling_camera(SIZE)


class Compass:
    """Answers with the way that a subject moves, and keeps what it was shown."""

    def __init__(self, needs, sure):
        self.needs, self.sure, self.shown = needs, sure, []

    def scores(self, subjects):
        self.shown += [(each, [each.pictures(at) for at in range(len(each))] if each.film else []) for each in subjects]
        paths = [each.keypoints[each.keypoints[:, 0, 2] > 0, 0, 0] for each in subjects]
        return np.array([[self.sure, 1 - self.sure][:: 1 if path[-1] > path[0] else -1] for path in paths])


def compass(needs=("keypoints",), sure=0.9, **card):
    card = {"actions": ("east", "west"), "merge": {}, "seconds": 1, "fps": FPS, "seen": ()} | card
    return Model(Card(name="compass", kind="test", **card), Compass(needs, sure))


def body(x, y, lying=False):
    """(17, 3) in the camera's frame."""
    joints = STANDING[:, [0, 2, 1]] + [0, -0.8, 0.15] if lying else STANDING
    return (joints + np.array([x, y, 0]) - CAMERA.pose[:3, 3]) @ CAMERA.pose[:3, :3]


def skeleton(x, y):
    return np.c_[CAMERA.project(body(x, y)), np.full(17, 2)]


EAST_REST_WEST = np.r_[np.linspace(-1.5, 1.5, 36), np.full(36, 1.5), np.linspace(1.5, -1.5, 36)]


def results(xs=EAST_REST_WEST, y=1.2, first=0, **more):
    return [{"image_id": at, "keypoints": skeleton(x, y).ravel().tolist(), **more} for at, x in enumerate(xs, first)]


def coco(people, name="img_{:05d}.jpg", size=SIZE):
    ids = sorted({person["image_id"] for person in people})
    images = [{"id": at, "file_name": name.format(at), "width": size, "height": size} for at in ids]
    return {"images": images, "annotations": people}


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        (tmp_path / "kéy points.JSON").write_text(json.dumps(content), encoding)
        return tmp_path / "kéy points.JSON"

    return save


def labels(prediction):
    return {person.id: [segment.label for segment in person.segments] for person in prediction.people}


def test_a_person_is_labelled_over_time_and_none_while_still(saved):
    (person,) = predict(compass(), saved(coco(results())), fps=FPS).people
    assert [segment.label for segment in person.segments] == ["east", NONE, "west"]
    edges = [(segment.start, segment.end) for segment in person.segments]
    assert np.allclose(edges, [(0, 3), (3, 6), (6, 9)], atol=0.5)
    assert [each.last_frame + 1 for each in person.segments] == [each.first_frame for each in person.segments[1:]] + [
        108
    ]


def test_a_still_person_gets_only_an_action_that_was_trained_still(saved):
    people = results(np.ones(48))
    for person, noise in zip(people, np.random.default_rng(0).normal(0, 1.5, (48, 17, 3)) * [1, 1, 0], strict=True):
        person["keypoints"] = (person["keypoints"] + noise.ravel()).tolist()
    file = saved(coco(people))
    assert labels(predict(compass(), file)) == {"1": [NONE]}
    assert labels(predict(compass(sure=0.5, movement={"west": 0.0}), file)) == {"1": ["west"]}


def test_an_unsure_model_says_none(saved):
    file = saved(coco(results()))
    assert labels(predict(compass(sure=0.55), file, threshold=0.6)) == {"1": [NONE]}
    merged = predict(compass(sure=0.55), file, fps=FPS, threshold=0.6, merge={"moving": ["rest"]})
    assert labels(merged) == {"1": ["moving", NONE, "moving"]}


def scored(people):
    for person in people:
        person["keypoints"][2::3] = [0.9] * 17
        person["keypoints"][-6:] = [5, 5, 0.01, float("nan"), None, 0.8]
    return [*people, *results(y=-2, score=0.05)]


@pytest.mark.parametrize(
    "content",
    [
        results(),
        results(first=1)[::-1],
        scored(results(score=2.7)),
        [person | {"image_id": f"{person['image_id']}.jpg", "idx": 1} for person in results()],
        coco(results(first=1), "C:\\films\\a\\{}.PNG"),
        coco(results(), "1617181723{:03d}000.jpg"),
        coco(results(track_id=-1)),
    ],
)
def test_other_spellings_of_a_file_give_the_same(saved, content):
    expected = predict(compass(), saved(coco(results())), fps=FPS).people[0].segments
    (person,) = predict(compass(), saved(content, "utf-8-sig"), fps=FPS, size=SIZE).people
    assert [each.label for each in person.segments] == [each.label for each in expected]
    assert np.allclose([each.end for each in person.segments], [each.end for each in expected], atol=0.21)


def test_track_ids_are_kept_and_long_gaps_are_not_labelled(saved):
    there = np.linspace(-1, 1, 24)
    people = results(there, track_id="anna") + results(-there, first=9_000_000, track_id="anna")
    people += results(-there, y=-1, track_id=7.0)[::3] + results([0], y=2, first=5, track_id=8)
    prediction = predict(compass(), saved(coco(people)), fps=FPS)
    assert labels(prediction) == {"anna": ["east", "west"], "7": ["west"], "8": [NONE]}
    assert [(each.start, each.end) for each in prediction.people[0].segments] == [(0, 2), (750_000, 750_002)]


@given(st.integers(0, 999), st.sampled_from([6, 12]))
def test_people_keep_their_ids_as_they_pass_each_other_and_drop_out(seed, fps):
    rng, rows = np.random.default_rng(seed), []
    for frame, x in enumerate(np.linspace(-1.5, 1.5, 3 * fps)):
        seen = [(frame, 0, skeleton(x, 1.0)), (frame, 1, skeleton(-x, 1.4)), (frame, 2, skeleton(0.3, -1))]
        rows += [seen[at] for at in rng.permutation(3) if frame < 2 or rng.random() > 0.15]
    frames, truth, keypoints = map(np.array, zip(*rows, strict=True))
    keypoints[..., :2] += rng.normal(0, 1.5, (len(rows), 17, 2))
    keypoints[..., 2] = (rng.random((len(rows), 17)) > 0.1) * (1 + truth[:, None])
    tracks = tracks_of(frames, keypoints, None, fps)
    assert sorted(np.unique(track.keypoints[..., 2])[1:].tolist() for track in tracks) == [[1], [2], [3]]


class Truth:
    """Stands in for the network: it finds the joints that lie in a view."""

    def __init__(self, bodies):
        self.bodies, self.calls = iter(bodies), []

    def __call__(self, pictures, views):
        self.calls.append(len(views))
        bodies = np.array(next(self.bodies))
        places = [np.nan_to_num(view.project(bodies), nan=-9) for view in views]
        return [np.dstack([each, ((each >= 0) & (each < VIEW_SIDE)).all(axis=2)]) for each in places]


@given(st.floats(0, 5), st.floats(0, 6.3), st.booleans(), st.just(128))
@example(1.0, 1.0, False, 1600)
def test_views_find_everyone_once_and_whole(distance, angle, lying, size):
    lens = CAMERA.resized(size)
    bodies = [body(distance * np.cos(angle), distance * np.sin(angle), lying), body(-np.cos(angle), -np.sin(angle))]
    found = PeopleFinder(lens, Truth([bodies]))(np.zeros((size, size, 3), np.uint8))
    errors = np.abs(found[:, None, :, :2] - lens.project(np.array(bodies))).max(axis=(2, 3))
    assert len(found) == 2
    assert errors.min(axis=0).max() < 0.01


def test_a_view_shows_people_upright_and_is_searched_only_when_it_changes():
    picture, seen = np.zeros((SIZE, SIZE, 3), np.uint8), []
    for joint, channel in ((0, 0), (15, 1)):  # a red nose and a green ankle
        x, y = skeleton(-1.5, -1)[joint, :2].astype(int)
        picture[y - 5 : y + 5, x - 5 : x + 5, channel] = 255

    def detector(pictures, views):
        seen.append(pictures)
        return [np.zeros((0, 17, 3))] * len(views)

    finder = PeopleFinder(CAMERA, detector)
    for frame in (0 * picture, 0 * picture, picture):
        finder(frame)
    assert len(seen) == 2
    assert len(seen[1]) < len(seen[0])
    spots = [[np.argwhere(view[..., channel] > 200) for channel in (0, 1)] for view in seen[1]]
    leaning = [ankle.mean(axis=0) - nose.mean(axis=0) for nose, ankle in spots if len(nose) and len(ankle)]
    assert any(down > 3 * abs(right) for down, right in leaning)


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    """A data set's clip with two people, also as a video, and its keypoints as exported."""
    folder = tmp_path_factory.mktemp("footage")
    clip = omniflow.Dataset(write_small_set(folder / "set", clips=2, frames=[36, 4], size=128, people=2))[0]
    (folder / "film.mp4").write_bytes(mp4_bytes((frame.rgb for frame in clip), clip.fps))
    main_returning("export", folder / "set", "--format", "coco", "--out", folder / "coco", "--workers", 1)
    return clip, folder / "film.mp4", folder / "coco/annotations/train.json"


def test_all_forms_of_one_clip_give_the_same_people(footage):
    clip, video, file = footage
    expected = predict(compass(), clip.folder).people
    assert len(expected) == 2
    assert NONE not in {person.segments[0].label for person in expected}
    for source, options in [
        (clip.folder.parents[1], {"clip": 0}),
        (file, {"clip": "0"}),
        (video, {"keypoints": file, "clip": 0}),
        (clip.folder / "rgb", {"keypoints": file, "clip": 0}),
    ]:
        assert [each.segments for each in predict(compass(), source, **options).people] == [
            e.segments for e in expected
        ]
    assert {person.clip for person in predict(compass(), file).people} == {"000000", "000001"}


def test_a_plain_video_is_searched_and_tracked(tmp_path):
    xs = EAST_REST_WEST[::2]
    (tmp_path / "a.mp4").write_bytes(
        mp4_bytes((np.full((96, 96, 3), 50 + at % 2 * 99, np.uint8) for at in range(54)), 6)
    )
    truth = Truth([body(x, 1.2), body(-x, -2), *[body(3, 0)] * (at == 9)] for at, x in enumerate(xs))
    found = labels(predict(compass(), tmp_path / "a.mp4", find=truth))
    assert sorted(found.values()) == [["east", NONE, "west"], ["west", NONE, "east"]]


def test_picture_models_get_flow_and_masks_at_their_own_rate(footage):
    clip, video, file = footage
    model = compass(("rgb", "flow", "mask"))
    predict(model, video, keypoints=file, clip=0)
    subject, pictures = model.recognizer.shown[0]
    assert (subject.fps, len(subject)) == (12, 12)
    true = clip[4].instances == 1
    assert np.abs(subject.keypoints[2, :, :2] - clip[4].keypoints[0, :, :2]).max() < 0.01
    assert np.argmin([np.abs(pictures[2].rgb - frame.rgb.astype(int)).mean() for frame in clip]) == 4
    estimated, exact = (flow[true].mean(axis=0) for flow in (pictures[2].flow_forward, 2 * clip[4].flow_forward))
    assert np.linalg.norm(estimated - exact) < 0.4 * np.linalg.norm(exact)
    mask = pictures[2].instances == subject.instance
    assert (mask & true).sum() / (mask | true).sum() > 0.4
    assert len(model.recognizer.shown[-1][1]) >= 12


def test_a_long_video_is_not_held_in_memory(saved, tmp_path):
    (tmp_path / "a.mp4").write_bytes(mp4_bytes([np.zeros((32, 32, 3), np.uint8)] * 108, FPS))
    model = compass(("rgb",))
    assert labels(predict(model, tmp_path / "a.mp4", keypoints=saved(coco(results())))) == {"1": ["east", NONE, "west"]}
    with pytest.raises(KeyError):
        model.recognizer.shown[0][0].pictures(0)


def test_the_command_prints_and_writes(saved, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(run, "load_model", lambda *_: compass())
    command = ["predict", "run", saved(coco(results(EAST_REST_WEST[:24], track_id="=1+1"))), "--fps", FPS]
    main_returning(*command, "--out", tmp_path / "a.csv", "--overlay", tmp_path / "a.mp4")
    assert "| =1+1   | 0:00.0 | 0:02.0 | east  | 0.90  |" in capsys.readouterr().out
    (row,) = csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text()))
    assert (row["person"], row["label"], row["last_frame"]) == ("'=1+1", "east", "23")
    assert Video.open(tmp_path / "a.mp4").count() == 24
    main_returning(*command, "--json", "--out", tmp_path / "a.json")
    assert json.loads(capsys.readouterr().out) == json.loads((tmp_path / "a.json").read_text())
    for flag, name in (("--out", "a.csv"), ("--overlay", "a.mp4")):
        with pytest.raises(SystemExit, match="already exists"):
            main_returning(*command, flag, tmp_path / name)


def test_an_empty_room_is_no_fault(saved, tmp_path):
    prediction = predict(compass(), saved([]), size="320x240", overlay=tmp_path / "a.mp4")
    assert str(prediction) == "No person was found."
    assert prediction.to_csv().startswith("clip,person,label,")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ({"a": 1}, {}, "not a COCO keypoint file"),
        (results(), {}, "give --size"),
        (results(), {"size": 200}, "outside a frame of 200x200"),
        (results(), {"size": "big"}, "size"),
        ([{"image_id": 1, "keypoints": [0.5, 0.5, 2] * 17}], {"size": 99}, "fractions"),
        ([{"image_id": 1, "keypoints": [1, 2, 2] * 25}], {}, "annotations.0: 75 keypoint numbers"),
        ([{"keypoints": []}], {}, "annotations.0.image_id"),
        (coco([{"image_id": 1}]), {}, "no keypoints"),
        (coco(results([0]) * 201), {}, "at most 200"),
        (coco(results()), {"clip": "b"}, "no video is called"),
        (coco(results()), {"fps": 0}, "fps"),
    ],
)
def test_bad_files_are_named(saved, content, options, cause):
    with pytest.raises(InputError, match=cause):
        predict(compass(), saved(content), **options)


def test_inputs_that_do_not_fit_together_are_refused(saved, footage, tmp_path):
    clip, video, file = footage
    with pytest.raises(InputError, match="needs pictures"):
        predict(compass(("rgb",)), file)
    with pytest.raises(InputError, match="several videos"):
        predict(compass(), video, keypoints=file)
    with pytest.raises(InputError, match="has only 36 frames"):
        predict(compass(), video, keypoints=saved(coco(results())))
    with pytest.raises(InputError, match="--fps does not apply"):
        predict(compass(), clip.folder, fps=5)


def test_the_detector_says_what_to_do_offline_or_with_other_weights(footage, tmp_path, monkeypatch):
    def offline(*_, **__):
        raise OSError("no network")

    monkeypatch.setattr("torchvision.models._api.load_state_dict_from_url", offline)
    with pytest.raises(InputError, match=r"could not download .* --detector FILE"):
        predict(compass(), footage[1])
    with pytest.raises(InputError, match="not a PyTorch file"):
        predict(compass(), footage[1], detector=footage[2])


@pytest.mark.long
def test_the_real_architecture_runs_with_random_weights(tmp_path):
    import torch
    from torchvision.models.detection import keypointrcnn_resnet50_fpn

    from omniflow.learn.predict.rcnn import KeypointRcnn

    torch.manual_seed(0)
    tensors = keypointrcnn_resnet50_fpn(weights=None, weights_backbone=None).state_dict()
    tensors = {
        name: each * (not name.endswith("bn3.weight")) for name, each in tensors.items() if "batches" not in name
    }
    tensors["roi_heads.box_predictor.cls_score.bias"][1] = 9  # so that it finds people
    torch.save(tensors, tmp_path / "weights.pth")
    picture = np.random.default_rng(0).integers(0, 255, (VIEW_SIDE, VIEW_SIDE, 3), np.uint8)
    (people,) = KeypointRcnn(tmp_path / "weights.pth", "cpu")([picture], [])
    assert people.shape == (20, 17, 3)
    assert (people >= [-0.5, -0.5, 0]).all()
    assert (people <= [VIEW_SIDE, VIEW_SIDE, 1]).all()
    torch.save({"a": torch.zeros(1)}, tmp_path / "other.pth")
    with pytest.raises(InputError, match="not the weights"):
        KeypointRcnn(tmp_path / "other.pth", "cpu")
