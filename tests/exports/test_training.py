import numpy as np
import pytest
import webdataset
from mmaction_import import import_mmaction

from omniflow.conventions import SPLITS
from omniflow.errors import InputError
from omniflow.exports import mmaction, shards

ALL_FRAMES = {"type": "UntrimmedSampleFrames", "clip_len": 1, "clip_interval": 1}


def read_rawframes(out, split, modality, template):
    return import_mmaction("datasets").RawframeDataset(
        str(out / f"{split}_{modality.lower()}.txt"),
        [ALL_FRAMES, {"type": "RawFrameDecode"}],
        data_prefix={"img": str(out / "rawframes")},
        filename_tmpl=template,
        modality=modality,
        test_mode=True,
    )


def clips_of(data, split):
    return [clip for clip in data if clip.split == split]


def test_rawframes_round_trip(data, export):
    out, summary = export(data, "rawframes")
    labels = (out / "label_map.txt").read_text(encoding="utf-8").splitlines()
    assert labels == ["drinking", "walk", "no: ../tomber à terre"]
    assert summary["flow_bound"] == 20 and not summary["notes"]
    for split in SPLITS:
        pictures = read_rawframes(out, split, "RGB", summary["rgb_template"])
        flows = read_rawframes(out, split, "Flow", summary["flow_template"])
        assert len(pictures) == len(flows) == len(clips_of(data, split))
        for index, clip in enumerate(clips_of(data, split)):
            assert labels[pictures[index]["label"]] == labels[flows[index]["label"]] == clip.action
            np.testing.assert_array_equal(pictures[index]["imgs"], [frame.rgb for frame in clip])
            truth = np.array([frame.flow_forward for frame in clip[:-1]])
            levels = np.array(flows[index]["imgs"], float)
            np.testing.assert_allclose((levels - 128) * 20 / 127, truth, atol=10.001 / 127)
            assert (levels[truth == 0] == 128).all()


def test_flow_images_widen_their_bound_rather_than_clip(data, export, monkeypatch):
    monkeypatch.setattr(mmaction, "_USUAL_FLOW_BOUND", 1)
    _, summary = export(data, "rawframes")
    largest = max(np.abs(frame.flow_forward).max() for clip in data for frame in clip[:-1])
    assert summary["flow_bound"] == np.ceil(largest) > 1
    assert "nothing is clipped" in summary["notes"][0]


def test_a_chosen_bound_reports_what_it_clips(data, export):
    _, summary = export(data, "rawframes", flow_bound=0.5)
    beyond = sum((np.abs(frame.flow_forward) > 0.5).sum() for clip in data for frame in clip[:-1])
    assert summary["notes"][0].startswith(f"{beyond} flow values")


def test_pose_round_trips_with_a_chosen_class_order(data, export):
    order = ("Walk", "absent", "drinking", "no: ../tomber à terre")
    out, _ = export(data, "pose", actions=order)
    for split in SPLITS:
        read = import_mmaction("datasets").PoseDataset(str(out / "skeletons.pkl"), [{"type": "PoseDecode"}], split)
        assert len(read) == len(clips_of(data, split))
        for index, clip in enumerate(clips_of(data, split)):
            sample, truth = read[index], np.stack([frame.keypoints for frame in clip], axis=1)
            assert (order[sample["label"]].lower(), sample["img_shape"]) == (clip.action, (80, 120))
            np.testing.assert_array_equal(sample["keypoint_score"], truth[..., 2] > 0)
            np.testing.assert_array_equal(sample["keypoint"], truth[..., :2] * (truth[..., 2:] > 0))


def test_a_class_order_must_name_every_action(data, export):
    with pytest.raises(InputError, match="leaves out drinking"):
        export(data, "pose", actions=("walk",))


def test_webdataset_round_trips(data, export, monkeypatch):
    monkeypatch.setattr(shards, "_FRAMES_IN_SHARD", 5)
    out, summary = export(data, "webdataset")
    counts = {"train/000000.tar": 3, "train/000001.tar": 4, "val/000000.tar": 2, "test/000000.tar": 3}
    assert summary["samples"] == counts
    for split in SPLITS:
        read = webdataset.WebDataset(sorted(map(str, out.glob(f"{split}/*.tar"))), shardshuffle=False).decode("rgb8")
        frames = [(clip, frame) for clip in clips_of(data, split) for frame in clip]
        for sample, (clip, frame) in zip(read, frames, strict=True):
            assert summary["actions"][sample["cls"]] == sample["json"]["action"] == clip.action
            assert sample["json"]["camera"] == clip.camera.to_dict()
            np.testing.assert_allclose(sample["jpg"], frame.rgb, atol=2)  # another JPEG decoder
            arrays = dict(sample["npz"])
            np.testing.assert_array_equal(arrays.pop("valid"), clip.camera.valid)
            assert len(arrays) == (10 if 0 < frame.index < len(clip) - 1 else 8)
            for name, array in arrays.items():
                np.testing.assert_array_equal(array, getattr(frame, name))
