import json
import re

import numpy as np
import pytest
from small_sets import write_real_set, write_small_set

from omniflow import Dataset
from omniflow.cli.report import report
from omniflow.conventions import MODALITIES
from omniflow.dataset.layout import clip_folder
from omniflow.errors import InputError


def figures_of(root, **options):
    report(root, **options)
    return json.loads((root / "report.json").read_text())


def test_the_figures_are_those_of_the_frames(tmp_path):
    figures = figures_of(write_small_set(tmp_path, 5, frames=[4, 3, 1, 2, 2], people=2))
    frames = [frame for clip in Dataset(tmp_path) for frame in clip]
    assert (figures["clips"], figures["frames"], figures["leaks"]) == (5, 12, [])
    assert figures["splits"]["train"] == {"clips": 2, "frames": 7}
    assert figures["balance"]["action"]["drinking"] == {"train": 1, "val": 0, "test": 1}

    flow = np.concatenate([each.flow_forward[each.classes == 1] for each in frames if each.flow_forward is not None])
    lengths = np.hypot(*flow.T)
    boxes = np.concatenate([frame.boxes for frame in frames])
    expected = {
        "flow_magnitude": lengths,
        "flow_direction": np.degrees(np.arctan2(flow[:, 1], flow[:, 0]))[lengths >= 1 / 16] % 360,
        "size": boxes[:, 2:].max(axis=1),
        "area": [100 * np.mean(frame.instances == person) for frame in frames for person in (1, 2)],
    }
    for name, values in expected.items():
        bins = figures["histograms"][name]
        assert bins["counts"] == np.histogram(values, [*bins["from"], np.inf])[0].tolist(), name
    assert figures["mean_flow"] == pytest.approx(lengths.mean())
    x, y = (boxes[:, :2] + boxes[:, 2:] / 2).T
    assert figures["position"] == np.histogram2d(y, x, 32, [(0, 96)] * 2)[0].tolist()
    wrists = np.concatenate([frame.keypoints[:, 9, 2] for frame in frames])
    assert figures["visibility"]["left_wrist"] == {"seen": sum(wrists == 2), "hidden": sum(wrists == 1), "outside": 0}
    assert sum(figures_of(tmp_path, frame_step=2)["histograms"]["area"]["counts"]) == 12
    assert not re.search(r'(src|href)="(?!data:)|<script|url\(', (tmp_path / "report.html").read_text(encoding="utf-8"))


def test_a_leak_is_shown(tmp_path):
    header = clip_folder(write_small_set(tmp_path, 2), 1) / "clip.json"
    header.write_text(header.read_text().replace('"split": "train"', '"split": "test"'))
    assert {"kind": "room", "name": "0", "clips": {"train": 0, "test": 1}} in figures_of(tmp_path)["leaks"]
    assert "room 0 is in train (clip 0) and test (clip 1)" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("modality", MODALITIES)
def test_what_a_set_lacks_is_left_empty(tmp_path, modality):
    figures = figures_of(write_small_set(tmp_path, 1, modalities=[modality]))
    assert bool(figures["histograms"]["flow_magnitude"]) == (modality == "flow")
    assert bool(figures["position"]) == (modality in ("mask", "keypoints"))
    assert bool(figures["visibility"]) == (modality == "keypoints")


def test_a_real_sets_flow_is_counted_around_its_keypoints(tmp_path):
    counts = figures_of(write_real_set(tmp_path, 1))["histograms"]["flow_magnitude"]["counts"]
    assert 50 < sum(counts) < 0.05 * 2 * 96**2


@pytest.mark.parametrize("name", ["dataset.html", "report.json"])
def test_the_report_replaces_no_file_of_the_set(tmp_path, name):
    with pytest.raises(InputError, match=name):
        report(write_small_set(tmp_path, 1), out=tmp_path / name)
    assert len(Dataset(tmp_path)) == 1
