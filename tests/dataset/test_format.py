import json
import pickle
import re
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from small_sets import ceiling_camera, empty_room, small_frames, small_record, write_real_set, write_small_set

import omniflow
from omniflow.config.storage import StorageSettings
from omniflow.conventions import CLASSES, MODALITIES
from omniflow.dataset.check.whole_set import find_faults
from omniflow.dataset.layout import clip_folder, finished_clips
from omniflow.dataset.listing import read_labels
from omniflow.dataset.manifest import read_manifest, write_manifest
from omniflow.dataset.writer import ClipWriter
from omniflow.errors import InputError

BRINGS = {
    "rgb": {"rgb"},
    "flow": {"flow_forward", "flow_backward", "occluded_forward", "occluded_backward"},
    "mask": {"instances", "classes", "boxes"},
    "depth": {"depth"},
    "keypoints": {"keypoints", "keypoints_3d"},
}


def held(frame):
    return {name for names in BRINGS.values() for name in names if getattr(frame, name) is not None}


def contents(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_what_was_written_is_read(tmp_path):
    camera = replace(ceiling_camera(97), height=80)
    root = write_small_set(tmp_path / "a sét", 2, people=2, camera=camera, storage=StorageSettings(rgb="png"))
    clip = omniflow.Dataset(str(root))[1]
    assert (clip.name, clip.action, clip.split, clip.fps, clip.seed) == ("000001", "drinking", "train", 24, 0)
    assert clip.people == small_record(1, 2).people
    assert clip.camera.to_dict() == camera.to_dict()
    backdrop, plate = empty_room(camera)
    written = list(small_frames(camera, plate, 1, 2))
    for frame, (labels, picture) in zip(clip, written, strict=True):
        instances, depth = backdrop.instances.copy(), backdrop.depth.copy()
        instances.flat[labels.pixels], depth.flat[labels.pixels] = labels.instances, labels.depth
        assert np.array_equal(frame.rgb, picture)
        assert np.array_equal(frame.instances, instances)
        assert np.array_equal(frame.classes == CLASSES.index("person"), np.isin(instances, (1, 2)))
        assert frame.depth.dtype == np.float32
        assert np.abs(frame.depth - depth).max() < 4e-5
        for name in ("boxes", "keypoints", "keypoints_3d"):
            assert np.array_equal(getattr(frame, name), getattr(labels, name))
        for direction, step in (("forward", 1), ("backward", -1)):
            sparse = getattr(labels, direction)
            flow, occluded = getattr(frame, f"flow_{direction}"), getattr(frame, f"occluded_{direction}")
            if sparse is None:
                assert flow is None and occluded is None
                continue
            exact, covered = np.zeros((80 * 97, 2)), np.zeros(80 * 97, bool)
            covered[written[frame.index + step][0].pixels] = True
            exact[labels.pixels], covered[labels.pixels] = sparse.vectors, sparse.occluded
            assert flow.dtype == np.float32
            assert np.linalg.norm(flow - exact.reshape(80, 97, 2), axis=-1).max() <= 0.001
            assert np.array_equal(occluded, covered.reshape(80, 97))


@pytest.mark.parametrize("modality", MODALITIES)
def test_only_what_was_asked_for_is_stored(tmp_path, modality):
    data = omniflow.Dataset(write_small_set(tmp_path, 1, modalities=[modality]))
    assert held(data[0][1]) == BRINGS[modality]
    assert list(find_faults(data)) == []
    if modality == "keypoints":
        assert sorted(path.name for path in data[0].folder.iterdir()) == ["clip.json", "files.json", "keypoints.npz"]


def test_the_same_input_gives_the_same_bytes_on_another_day(tmp_path, monkeypatch):
    first = contents(write_small_set(tmp_path / "a", 1))
    later = time.time() + 1e6
    monkeypatch.setattr(time, "time", lambda: later)
    assert contents(write_small_set(tmp_path / "b", 1)) == first


def test_sets_and_clips_are_sequences(tmp_path):
    data = omniflow.Dataset(write_small_set(tmp_path, 3, frames=[1, 4, 2]))
    assert [len(clip) for clip in data] == [1, 4, 2]
    assert [clip.name for clip in data[::-2]] == ["000002", "000000"]
    assert data[np.int64(1)][-1].index == 3
    assert held(data[0][0]).isdisjoint(BRINGS["flow"])
    with pytest.raises(IndexError, match="no item 4"):
        data[1][4]


def test_a_changed_array_changes_no_later_read_and_clips_travel_to_workers(tmp_path):
    clip = omniflow.Dataset(write_small_set(tmp_path, 1))[0]
    for name in held(clip[1]):
        before = getattr(clip[1], name).copy()
        getattr(clip[1], name)[...] = 0
        assert np.array_equal(getattr(clip[1], name), before)
        assert np.array_equal(getattr(pickle.loads(pickle.dumps(clip))[1], name), before)


def test_a_sharp_picture_lies_beside_the_blurred_one(tmp_path):
    camera = ceiling_camera()
    labels, picture = next(small_frames(camera, empty_room(camera)[1], frames=1))
    write_manifest(tmp_path, {"clips": 1})
    storage = StorageSettings(rgb="png")
    writer = ClipWriter(clip_folder(tmp_path, 0), small_record(frames=1), camera, None, ["rgb"], storage)
    writer.add(labels, picture // 2, picture)
    writer.close()
    frame = omniflow.Dataset(tmp_path)[0][0]
    assert np.array_equal(frame.sharp_rgb, picture)
    assert np.array_equal(frame.rgb, picture // 2)


def test_a_clip_with_too_few_frames_is_refused(tmp_path):
    writer = ClipWriter(tmp_path, small_record(), ceiling_camera(), None, ["keypoints"], StorageSettings())
    with pytest.raises(ValueError, match="4 frames, but 0"):
        writer.close()


def test_real_clips_hold_dense_flow_and_some_keypoints(tmp_path):
    data = omniflow.Dataset(write_real_set(tmp_path))
    clip = data[0]
    assert clip.seed is None
    assert [held(frame) for frame in clip[2:]] == [{"rgb", "flow_forward", "keypoints"}, {"rgb"}]
    flow = clip[0].flow_forward
    assert not flow[~clip.camera.valid].any()
    assert flow[clip.camera.valid].any(axis=-1).mean() > 0.9
    assert list(find_faults(data)) == []


def test_opening_reads_no_clip_and_sees_only_finished_ones(tmp_path):
    write_small_set(tmp_path, 1, modalities=["keypoints"])
    for name in ("000007", "1000000", "7", ".000003.tmp", "²"):
        (tmp_path / "clips" / name).mkdir()
    assert finished_clips(tmp_path) == omniflow.Dataset(tmp_path).indices == [0, 7, 1000000]
    assert read_labels(str(tmp_path), 0) == ("walk", "train", 4)
    assert read_labels(str(tmp_path), 7) is None


def test_a_damaged_file_is_named_when_it_is_read(tmp_path):
    write_small_set(tmp_path / "sound", 1)
    for name in contents(tmp_path / "sound" / "clips").keys() - {Path("000000/files.json")}:
        root = shutil.copytree(tmp_path / "sound", tmp_path / "damaged", dirs_exist_ok=True)
        path = root / "clips" / name
        path.write_bytes(path.read_bytes()[:100])
        with pytest.raises(InputError, match=re.escape(str(name))):
            [held(frame) for frame in omniflow.Dataset(root)[0]]


def test_other_folders_and_later_versions_are_refused(tmp_path):
    with pytest.raises(InputError, match="not an OmniFlow data set"):
        omniflow.Dataset(tmp_path)
    write_manifest(tmp_path, {"clips": 2, "config": {"a": 1}})
    assert read_manifest(tmp_path) == {"clips": 2, "config": {"a": 1}}
    (tmp_path / "dataset.json").write_text(json.dumps({"format": "omniflow", "version": 2}))
    with pytest.raises(InputError, match="format version 2"):
        omniflow.Dataset(tmp_path)


def test_importing_the_package_imports_nothing_heavy():
    code = "import sys, omniflow; assert 'numpy' not in sys.modules; omniflow.Dataset, omniflow.Camera, "
    code += "omniflow.read_bvh; assert not {'bpy', 'torch', 'numba'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_documented_snippet_reads_a_clip_without_omniflow(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "format.md").read_text(encoding="utf-8")
    snippet = re.search(r"## Reading it without OmniFlow.*?```python\n(.*?)```", page, re.DOTALL)[1]
    assert "omniflow" not in snippet.lower()
    frame = omniflow.Dataset(write_small_set(tmp_path / "out", 1, camera=replace(ceiling_camera(), height=81)))[0][1]
    monkeypatch.chdir(tmp_path)
    found = {}
    exec(snippet, found)
    for name in ("flow_forward", "occluded_forward", "depth", "instances", "classes", "keypoints", "boxes", "rgb"):
        assert np.array_equal(found[name], getattr(frame, name)), name
