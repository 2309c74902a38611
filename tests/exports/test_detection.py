import json
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from small_sets import STANDING, write_small_set

from omniflow import Dataset
from omniflow.conventions import SPLITS
from omniflow.exports.people import Person


def frames_of(data):
    return [(clip, frame, f"{clip.name}_{frame.index:06}") for clip in data for frame in clip]


def test_coco_holds_every_label_in_its_split(data, export):
    out, _ = export(data, "coco")
    read = {split: COCO(out / f"annotations/{split}.json") for split in SPLITS}
    assert sum(len(coco.imgs) for coco in read.values()) == 12
    tracks, out_of_view = set(), 0
    for clip, frame, name in frames_of(data):
        coco = read[clip.split]
        (image,) = (image for image in coco.imgs.values() if image["file_name"] == f"{name}.jpg")
        assert (out / clip.split / image["file_name"]).samefile(frame.rgb_path)
        assert (image["width"], image["height"], image["frame_id"]) == (120, 80, frame.index)
        assert len(coco.imgToAnns[image["id"]]) == 2
        for person, annotation in enumerate(coco.imgToAnns[image["id"]]):
            mask = frame.instances == person + 1
            np.testing.assert_array_equal(coco.annToMask(annotation), mask)
            assert annotation["bbox"] == list(cv2.boundingRect(mask.view(np.uint8)))
            assert (annotation["area"], annotation["action"]) == (mask.sum(), clip.people[person].action)
            joints, shown = np.reshape(annotation["keypoints"], (17, 3)), frame.keypoints[person, :, 2] > 0
            np.testing.assert_allclose(joints, frame.keypoints[person] * shown[:, None], atol=1e-3)
            assert annotation["num_keypoints"] == shown.sum()
            out_of_view += 17 - shown.sum()
            tracks.add((clip.split, annotation["track_id"], clip.name, person))
    assert len(tracks) == len({track[:2] for track in tracks}) == 8
    assert out_of_view


@pytest.mark.parametrize(("kind", "key"), [("bbox", "bbox"), ("segm", "segmentation"), ("keypoints", "keypoints")])
def test_coco_scores_ap_1_against_itself(data, export, kind, key):
    truth = COCO(export(data, "coco")[0] / "annotations/train.json")
    found = [{"score": 1, **{k: each[k] for k in ("image_id", "category_id", key)}} for each in truth.anns.values()]
    scoring = COCOeval(truth, truth.loadRes(found), kind)
    scoring.evaluate()
    scoring.accumulate()
    scoring.summarize()
    assert scoring.stats[0] == pytest.approx(1)


def test_unannotated_real_frames_are_left_out_and_boxes_come_from_keypoints(real_footage, export):
    out, summary = export(real_footage, "coco")
    coco = COCO(out / "annotations/train.json")
    assert [image["frame_id"] for image in coco.imgs.values()] == [0, 2, 0, 2]
    assert "around the keypoints" in summary["notes"][0]
    for annotation in coco.anns.values():
        offsets = np.reshape(annotation["keypoints"], (17, 3))[:, :2] + 0.5 - annotation["bbox"][:2]
        assert (offsets > 0).all() and (offsets < annotation["bbox"][2:]).all()


def test_a_person_out_of_view_gets_no_label(tmp_path, export, data):
    aside = data[0].camera.pose.copy()
    aside[:3, :3] = np.eye(3)  # it looks at the ceiling
    unseen = Dataset(write_small_set(tmp_path / "set", 1, 1, camera=data[0].camera.posed(aside)))
    assert (export(unseen, "yolo")[0] / "labels/train/000000_000000.txt").read_text() == ""
    coco = COCO(export(unseen, "coco")[0] / "annotations/train.json")
    assert (len(coco.imgs), len(coco.anns)) == (1, 0)


@pytest.mark.parametrize("name", ["yolo", "yolo-pose"])
def test_yolo_rows_scale_back_to_pixels(data, export, name):
    out, _ = export(data, name)
    description = yaml.safe_load((out / "data.yaml").read_text())
    for clip, frame, stem in frames_of(data):
        assert (out / description[clip.split] / f"{stem}.jpg").samefile(frame.rgb_path)
        rows = np.loadtxt(out / "labels" / clip.split / f"{stem}.txt")
        assert rows.shape == (2, 5 if name == "yolo" else 56) and not rows[:, 0].any()
        middle, size = rows[:, 1:3] * (120, 80), rows[:, 3:5] * (120, 80)
        np.testing.assert_allclose(np.hstack([middle - size / 2, size]), frame.boxes, atol=1e-3)
        if name == "yolo-pose":
            joints, shown = rows[:, 5:].reshape(2, 17, 3), frame.keypoints[..., 2] > 0
            np.testing.assert_allclose(joints[shown] * (120, 80, 1) - (0.5, 0.5, 0), frame.keypoints[shown], atol=1e-3)
            assert not joints[~shown].any()
            np.testing.assert_array_equal(STANDING[description["flip_idx"]] * (-1, 1, 1), STANDING)


def cepdof_corners(box):
    x, y, width, height, degrees = box
    across = np.exp(1j * np.radians(degrees))  # clockwise, as y points down
    corners = x + 1j * y + across * (np.array([-1, 1, 1, -1]) * width + 1j * np.array([-1, -1, 1, 1]) * height) / 2
    return np.stack([corners.real, corners.imag], axis=1).astype(np.float32)


def test_rotated_boxes_hug_the_mask_in_both_formats(data, export):
    cepdof, yolo = export(data, "cepdof")[0], export(data, "yolo-obb")[0]
    for clip, frame, stem in frames_of(data):
        content = json.loads((cepdof / clip.split / f"annotations/{clip.name}.json").read_text())
        assert (cepdof / clip.split / clip.name / content["images"][frame.index]["file_name"]).samefile(frame.rgb_path)
        annotations = [each for each in content["annotations"] if each["image_id"] == stem]
        for annotation, row in zip(annotations, np.loadtxt(yolo / "labels" / clip.split / f"{stem}.txt"), strict=True):
            corners = cepdof_corners(annotation["bbox"])
            assert np.linalg.norm(row[1:].reshape(4, 1, 2) * (120, 80) - corners, axis=2).min(axis=0).max() < 0.01
            pixels = np.argwhere(frame.instances == annotation["person_id"])[:, ::-1] + 0.5
            assert 0.49 < min(cv2.pointPolygonTest(corners, pixel, True) for pixel in pixels.tolist()) < 0.72


def bar_person(box, facing_camera=False):
    """A person who fills a CEPDOF box, from head to feet along its height."""
    corners = cepdof_corners(box)
    rows, columns = np.mgrid[:200, :200] + 0.5
    upright = (columns - box[0] + 1j * (rows - box[1])) * np.exp(-1j * np.radians(box[4]))
    instances = ((abs(upright.real) < box[2] / 2) & (abs(upright.imag) < box[3] / 2)).view(np.uint8)
    across, down = corners[1] - corners[0], (corners[3] - corners[0]) * (not facing_camera)
    points = box[:2] + STANDING[:, :1] * across + (0.5 - STANDING[:, 2:] / 1.7) * down
    keypoints = np.hstack([points, np.full((17, 1), 2)])
    return Person(0, np.array(cv2.boundingRect(instances)), keypoints, SimpleNamespace(instances=instances))


@given(st.floats(-180, 180), st.booleans())
def test_a_rotated_box_follows_the_body(degrees, facing_camera):
    box = bar_person((100, 90, 40, 120, degrees), facing_camera).rotated_box()
    np.testing.assert_allclose([box.x, box.y, box.width, box.height], [100, 90, 40.7, 120.7], atol=0.75)
    assert -90 <= box.degrees < 90 and abs((box.degrees - degrees + 90) % 180 - 90) < (1 if facing_camera else 0.01)


def test_cepdof_has_the_real_layout(real_data, data, export):
    real = json.loads((real_data / "real/cepdof/annotations/video_0.json").read_text())
    ours = json.loads((export(data, "cepdof")[0] / "train/annotations/000000.json").read_text())
    kinds = [{key: {k: type(v) for k, v in items[0].items()} for key, items in each.items()} for each in (real, ours)]
    assert kinds[0] == kinds[1]
    for content in real, ours:
        for *_, width, height, degrees in (annotation["bbox"] for annotation in content["annotations"]):
            assert width <= height and -90 <= degrees <= 90
