import json
import shutil

import cv2
import numpy as np
import pytest
from real_sets import imported, opens_everywhere

from omniflow.camera import Camera
from omniflow.conventions import KEYPOINTS
from omniflow.dataset.pictures import encode_picture
from omniflow.viewer.video import mp4_bytes

SIZE, NUMBERS = 64, (8, 9, 10, 11)  # 10.png sorts before 8.png by letters
CLIPS = {
    "fall-on-face/anna_lab": "fall_on_face",
    "inchairstandup/ben_living_room": "sit_and_stand_up",
    "walk/anna_lab": "walk",
    "walk-old-man/ben_lab": "walk_old_man",
}


def pictures(width=SIZE, height=SIZE, count=4):
    """A pattern that moves 2 px right and 1 px up in each frame."""
    noise = np.random.default_rng(0).integers(0, 256, (height // 4, width // 4, 3), np.uint8)
    pattern = cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)
    return [np.roll(pattern, (-frame, 2 * frame), (0, 1)) for frame in range(count)]


def joints(clip, frame):
    points = np.c_[20.0 + np.arange(17) + frame, np.full(17, 25.0 + clip), np.full(17, 2)]
    points[1], points[2, 2] = 0, 1
    return points


def coco(clip, prefix=""):
    """Frame 1 is listed without a person, and frame 2 is not listed."""
    images = [{"id": 10 * clip + 3 - n, "file_name": f"{prefix}{NUMBERS[n]}.png", "width": SIZE} for n in (3, 1, 0)]
    people = [{"image_id": 10 * clip + 3 - n, "keypoints": joints(clip, n).ravel().tolist()} for n in (0, 3)]
    return {"images": images, "annotations": people}


def annotation_file(source, name):
    return source / "annotations_final" / f"{name.replace('/', '_')}.json"


def edit(source, change):
    content = coco(2)
    change(content)
    annotation_file(source, "walk/anna_lab").write_text(json.dumps(content))


@pytest.fixture
def source(tmp_path):
    root = tmp_path / "Omni Läb"
    (root / "annotations_final").mkdir(parents=True)
    for clip, name in enumerate(CLIPS):
        (folder := root / "rawframes" / name).mkdir(parents=True)
        (folder / "._8.png").write_text("macOS litter")
        for number, rgb in zip(NUMBERS, pictures(), strict=True):
            (folder / f"{number}.png").write_bytes(encode_picture(rgb, "png"))
        annotation_file(root, name).write_text(json.dumps(coco(clip)), encoding="utf-8-sig")
    return root


@pytest.fixture
def run(source, tmp_path):
    return lambda *flags: imported("omnilab", source, tmp_path / "out", *flags)


def assert_keypoints(data):
    for number, clip in enumerate(data):
        assert [frame.keypoints is not None for frame in clip] == [True, False, False, True]
        assert np.array_equal(clip[3].keypoints[0], joints(number, 3))


def test_omnilab_layout(run, tmp_path):
    data = run("--val", "Ben")
    assert [clip.action for clip in data] == list(CLIPS.values())
    assert [(clip.people[0].performer, clip.split) for clip in data] == [("anna", "test"), ("ben", "val")] * 2
    assert [clip.room for clip in data] == [0, 1, 0, 0]
    assert_keypoints(data)
    for frame, rgb in zip(data[0], pictures(), strict=True):
        assert np.abs(frame.rgb.astype(int) - rgb).mean() < 4
    for frame in range(3):
        assert np.abs(data[0][frame].flow_forward[16:48, 16:48] - (2, -1)).mean() < 0.1
    assert data[0][3].flow_forward is None
    assert np.allclose(data[0].camera.project([(1, 0, 0), (1, 0, 1)]), [(63.5, 31.5), (47.5, 31.5)])
    assert opens_everywhere(data, tmp_path, ["coco", "yolo", "yolo-pose", "rawframes", "pose", "webdataset"])


@pytest.mark.parametrize("prefix", ["{}/", "C:\\omnilab\\rawframes\\{}\\"])
def test_one_coco_file_for_the_whole_set(run, source, prefix):
    shutil.rmtree(source / "annotations_final")
    parts = [coco(clip, prefix.format(name)) for clip, name in enumerate(CLIPS)]
    whole = {key: [item for part in parts for item in part[key]] for key in parts[0]}
    (source / "all.json").write_text(json.dumps(whole))
    assert_keypoints(run())


def test_a_clip_with_no_annotations_is_kept(run, source, capsys):
    annotation_file(source, "walk/anna_lab").unlink()
    clip = run()[2]
    assert clip.action == "walk" and all(frame.keypoints is None for frame in clip)
    assert "no frame is annotated in" in capsys.readouterr().err


def test_named_keypoints_are_reordered_and_a_bystander_is_not_followed(run, source, capsys):
    def change(content):
        bystander = joints(2, 3) - (12, 12, 0)
        content["annotations"].insert(0, {"image_id": 20, "keypoints": bystander.ravel().tolist()})
        content["categories"] = [{"keypoints": KEYPOINTS[::-1]}]
        for person in content["annotations"]:
            person["keypoints"] = np.reshape(person["keypoints"], (17, 3))[::-1].ravel().tolist()

    edit(source, change)
    assert_keypoints(run())
    assert "several people" in capsys.readouterr().err


def test_size_and_step_carry_keypoints_flow_and_lens_along(run, tmp_path):
    lens = tmp_path / "lens.yaml"
    lens.write_text("K: [[80, 0, 125], [0, 80, 130], [0, 0, 1]]\nD: [0.01, 0, 0, 0]\nresolution: [256, 256]\n")
    clip = run("--size", 128, "--frame-step", 3, "--fps", 30, "--camera", lens)[0]
    assert (len(clip), clip.fps) == (2, 10)
    assert np.allclose(clip[1].keypoints[0, 5], (2 * 28 + 0.5, 2 * 25 + 0.5, 2))
    assert np.abs(np.median(clip[0].flow_forward[40:88, 40:88], axis=(0, 1)) - (12, -6)).max() < 0.2
    assert clip.camera.lens == Camera.from_file(lens).resized(128).lens


def test_own_videos(tmp_path):
    for name in ("Turn Left/Zoë_1.MP4", "waving/ben.mp4"):
        (path := tmp_path / "own" / name).parent.mkdir(parents=True)
        path.write_bytes(mp4_bytes(pictures(96, 64, 5), 15))
    data = imported("omnilab", tmp_path / "own", tmp_path / "out")
    assert [(clip.action, clip.people[0].performer) for clip in data] == [("turn_left", "zoë"), ("waving", "ben")]
    assert (len(data[0]), data[0].fps, data[0].modalities) == (5, 15, ("rgb", "flow"))
    assert np.abs(data[0][1].flow_forward[20:44, 36:60] - (2, -1)).mean() < 0.3
    assert opens_everywhere(data, tmp_path, ["rawframes"])


def walk(source, name):
    return source / "rawframes/walk" / name


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda s: walk(s, "anna_lab/10.png").write_text("x"), "10.png: not a picture"),
        (lambda s: walk(s, "anna_lab/10.png").write_bytes(encode_picture(pictures(32)[0], "png")), "32x64 px, but"),
        (lambda s: walk(s, "anna_lab/11.png").unlink(), "'11.png' is missing"),
        (lambda s: shutil.rmtree(walk(s, "anna_lab")), "walk_anna_lab.json: the picture '8.png' is missing"),
        (lambda s: walk(s, "ben.mp4").write_text("x"), "ben.mp4: not a video"),
        (lambda s: shutil.rmtree(s / "rawframes"), "no clips"),
        (lambda s: annotation_file(s, "walk/anna_lab").write_text("{"), "damaged JSON"),
        (lambda s: (s / "annotations_final/all.json").write_text(json.dumps(coco(0))), "is in several clips"),
        (lambda s: edit(s, lambda c: c["annotations"][1]["keypoints"].pop()), "annotations.1: 50 keypoint numbers"),
        (lambda s: edit(s, lambda c: c["images"][0].update(width=128)), "was annotated at 128x"),
        (lambda s: edit(s, lambda c: c["images"].pop()), "no image has the id 23"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(run, source, tmp_path, spoil, message):
    spoil(source)
    with pytest.raises(SystemExit, match=message):
        run()
    assert not (tmp_path / "out").exists()


def test_nothing_is_overwritten(run, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/mine.txt").write_text("mine")
    with pytest.raises(SystemExit, match="never overwrite"):
        run()
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["mine.txt"]


def test_a_misspelt_performer_is_refused(run):
    with pytest.raises(SystemExit, match="did you mean 'anna'"):
        run("--val", "ana")
