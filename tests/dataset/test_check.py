"""Every fault but a damaged file is written with good checksums, so only the labels can give it away."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from small_sets import ceiling_camera, empty_room, small_frames, small_record, write_small_set

from omniflow import Dataset
from omniflow.cli import main
from omniflow.cli.check import check
from omniflow.config.storage import StorageSettings
from omniflow.conventions import MODALITIES
from omniflow.dataset import parallel
from omniflow.dataset.check.whole_set import find_faults
from omniflow.dataset.layout import clip_folder
from omniflow.dataset.manifest import write_manifest
from omniflow.dataset.writer import ClipWriter, write_file_list
from omniflow.records import SparseFlow

CAMERA = ceiling_camera(320)
FRAMES = 6


def faults(root, **options):
    return list(find_faults(Dataset(root), **options))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return write_small_set(tmp_path_factory.mktemp("original"), 4, frames=[4, 1, 2, 3], people=2)


@pytest.fixture
def root(original, tmp_path):
    return shutil.copytree(original, tmp_path / "set")


@pytest.fixture(scope="module")
def scene():
    backdrop, plate = empty_room(CAMERA)
    return backdrop, *zip(*small_frames(CAMERA, plate, people=2, frames=FRAMES), strict=True)


def faults_of(root, backdrop, labels, pictures, camera=CAMERA):
    write_manifest(root, {"clips": 1})
    record = small_record(people=2, frames=FRAMES)
    writer = ClipWriter(clip_folder(root, 0), record, camera, backdrop, MODALITIES, StorageSettings())
    for frame in zip(labels, pictures, strict=True):
        writer.add(*frame)
    writer.close()
    return "\n".join(faults(root))


def relabel(root, index, change):
    path = clip_folder(root, index) / "clip.json"
    header = json.loads(path.read_text())
    change(header)
    path.write_text(json.dumps(header))
    write_file_list(path.parent)


def test_a_sound_set_passes_whatever_else_lies_in_it(root, capsys):
    (root / ".work").mkdir()
    (root / "clips" / "000000" / ".DS_Store").touch()
    check(root)
    assert "OK" in capsys.readouterr().out


def test_each_bad_file_and_missing_clip_is_named(root, capsys):
    first = clip_folder(root, 0)
    (first / "rgb/000002.jpg").unlink()
    (first / "depth.zip").write_bytes((first / "depth.zip").read_bytes()[:50])
    (first / "boxes.npy").write_bytes((first / "boxes.npy").read_bytes()[:-1] + b"\1")
    shutil.rmtree(clip_folder(root, 1))
    (clip_folder(root, 2) / "files.json").unlink()
    (clip_folder(root, 3) / "clip.json").write_text("{")
    with pytest.raises(SystemExit) as stop:
        main(["check", str(root)])
    assert stop.value.code == 1
    assert [line.split(": ")[:2] for line in capsys.readouterr().out.splitlines()[:-2]] == [
        ["clips/000001", "the clip is missing"],
        ["clips/000000/boxes.npy", "altered"],
        ["clips/000000/depth.zip", "truncated"],
        ["clips/000000/rgb/000002.jpg", "missing"],
        ["clips/000002/files.json", "missing"],
        ["clips/000003/clip.json", "truncated"],
    ]


def test_one_changed_bit_in_any_file_is_found(tmp_path):
    write_small_set(tmp_path, 1, frames=2, size=48)
    rng = np.random.default_rng(0)
    for path in sorted(path for path in clip_folder(tmp_path, 0).rglob("*") if path.is_file()):
        sound = path.read_bytes()
        for place in rng.integers(len(sound), size=8):
            path.write_bytes(sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :])
            assert faults(tmp_path), (path, place)
        path.write_bytes(sound)


def test_a_file_is_missed_even_if_the_list_forgets_it(root):
    (clip_folder(root, 0) / "flow_backward.zip").unlink()
    write_file_list(clip_folder(root, 0))
    assert faults(root, geometry=False) == ["clips/000000/flow_backward.zip: missing"]


def test_a_changed_manifest_is_found(root):
    (root / "dataset.json").write_text((root / "dataset.json").read_text().replace('"clips": 4', '"clips": 3'))
    assert faults(root) == ["dataset.json: altered: its checksum differs"]


def test_workers_find_the_same(root, monkeypatch):
    (clip_folder(root, 3) / "boxes.npy").unlink()
    monkeypatch.setattr(parallel, "_WORTH_A_POOL", 0)
    monkeypatch.setattr(parallel, "_TRIAL", 0)
    assert faults(root, workers=2) == ["clips/000003/boxes.npy: missing"]


def call_it_drinking(header):
    header["action"] = header["people"][0]["action"] = "drinking"


@pytest.mark.parametrize(
    ("index", "change", "expected"),
    [
        (0, lambda header: header.update(action="drinking"), "its action is drinking, but its first person's is walk"),
        (1, lambda header: header["people"][1].update(action="walk"), "take train-fall_on_face is labelled"),
        (0, lambda header: header.update(split="test"), "leak: room 0 is in test (clip 0) and train (clip 1)"),
        (2, lambda header: header["people"][0].update(avatar="0-1"), "leak: avatar 0-1 is in train"),
        (2, lambda header: header["people"][1].update(performer="train-performer"), "leak: performer"),
        (0, lambda header: header["people"][0].update(end=4), "does not run from start to key to end"),
        (0, lambda header: header.update(index=3), "it says that it is clip 3"),
        (0, lambda header: header.update(split="dev"), "clips/000000/clip.json: split: "),
        (0, lambda header: header["instance_classes"].__setitem__(1, 9), "do not have the class person"),
    ],
)
def test_a_changed_label_is_found(root, index, change, expected):
    relabel(root, 0, lambda header: header["people"][1].update(take="train-fall_on_face", action="fall_on_face"))
    relabel(root, index, change)
    assert expected in "\n".join(faults(root))


def test_a_lone_clip_is_held_to_the_plan(tmp_path):
    write_small_set(tmp_path, 1, modalities=["keypoints"])
    config = {"seed": 0, "splits": ["train"], "clips_per_room": 2, "modalities": ["keypoints"]}
    write_manifest(tmp_path, {"clips": 1, "config": config, "actions": {"train": ["walk"], "val": [], "test": []}})
    assert faults(tmp_path) == []
    relabel(tmp_path, 0, call_it_drinking)
    relabel(tmp_path, 0, lambda header: header.update(split="test"))
    assert faults(tmp_path) == [
        "clips/000000/clip.json: its split is test, but the set's plan says train",
        "clips/000000/clip.json: its action is drinking, but the set's plan says walk",
    ]


def both_flows(change):
    def changed(labels):
        flows = {name: getattr(labels, name) for name in ("forward", "backward")}
        return replace(labels, **{name: flow and change(flow) for name, flow in flows.items()})

    return changed


def vectors(change):
    return both_flows(lambda flow: SparseFlow(change(flow.vectors).astype(np.float32), flow.occluded))


def field(name, change):
    return lambda labels: replace(labels, **{name: change(getattr(labels, name))})


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (field("keypoints", lambda each: each + np.array([0.1, 0, 0])), "keypoints do not reproject from 3D"),
        (field("keypoints", lambda each: each * [1, 1, 0]), "visibility disagrees with the image circle"),
        (field("keypoints", lambda each: each * [1, 1, 2]), "visibility is not 0, 1 or 2"),
        (field("keypoints", lambda each: each[::-1]), "are not on that person's mask"),
        (field("keypoints_3d", lambda each: each[:, [0, *(np.arange(16) ^ 1) + 1]]), "left and right are mixed up"),
        (field("boxes", lambda each: each + np.array([0, 0, 1, 0])), "the box of person 0 does not match"),
        (field("instances", lambda each: each + 5), "an instance id with no class"),
        (field("depth", lambda each: each * 2), "behind the room"),
        (field("depth", lambda each: each / 2), "depth disagrees with the 3D keypoints"),
        (field("pixels", lambda each: np.r_[0, each[1:]]), "not 0 outside the circle"),
        (vectors(lambda each: -each), "flow disagrees with the keypoints' motion"),
        (vectors(lambda each: -each), "the picture does not follow the flow"),
        (vectors(lambda each: each[:, ::-1]), "flow disagrees with the keypoints' motion"),
        (vectors(lambda each: each * 0), "flow disagrees with the keypoints' motion"),
        (vectors(lambda each: each * 3), "flow leads off its object's mask"),
        (vectors(lambda each: each + 0.2), "flow does not return to the start"),
        (vectors(lambda each: each + 900), "leaves the picture, but is not marked occluded"),
        (both_flows(lambda flow: replace(flow, occluded=flow.occluded | True)), "marks pixels that stay in view"),
    ],
)
def test_wrong_geometry_is_found(tmp_path, scene, change, expected):
    backdrop, labels, pictures = scene
    assert expected in faults_of(tmp_path, backdrop, map(change, labels), pictures)


def test_the_frame_with_the_fault_is_named(tmp_path, scene):
    backdrop, labels, pictures = scene
    labels = [*labels[:3], field("depth", lambda depth: depth - 0.25)(labels[3]), *labels[4:]]
    found = faults_of(tmp_path, backdrop, labels, pictures)
    assert "depth along the flow disagrees with the motion of person 0 (frames 2-3)" in found


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda pictures: pictures[::-1], "the picture does not follow the flow"),
        (lambda pictures: pictures[:1] * FRAMES, "the picture does not follow the flow"),
        (lambda pictures: [np.rot90(picture, 2) for picture in pictures], "change where the masks do not move"),
        (lambda pictures: [*pictures[:-1], pictures[0] * 0], "is not the one in the next picture (frame 4)"),
    ],
)
def test_wrong_pictures_are_found(tmp_path, scene, change, expected):
    backdrop, labels, pictures = scene
    assert expected in faults_of(tmp_path, backdrop, labels, change(pictures))


@pytest.mark.parametrize("light", [1, 0.2, 0])
def test_noise_and_darkness_raise_no_alarm(tmp_path, scene, light):
    backdrop, labels, pictures = scene
    noisy = np.random.default_rng(0).normal(light * np.array(pictures), 20).clip(0, 255).astype(np.uint8)
    assert faults_of(tmp_path, backdrop, labels, noisy) == ""


def test_a_wrong_room_is_found(tmp_path, scene):
    backdrop, labels, pictures = scene
    found = faults_of(tmp_path, replace(backdrop, depth=backdrop.depth + 0.2), labels, pictures)
    assert "depth is not 0 outside the circle" in found
    assert "do not put the floor at z = 0" in found
