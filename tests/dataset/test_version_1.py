"""version_1.zip holds two sets as the first release wrote them. They must open for ever: never write it anew."""

import shutil
from pathlib import Path

import pytest

from omniflow import Dataset
from omniflow.dataset.check.whole_set import find_faults


def test_sets_of_format_version_1_still_open_and_pass(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("version_1.zip"), tmp_path)
    rendered, real = Dataset(tmp_path / "rendered"), Dataset(tmp_path / "real")
    assert [*find_faults(rendered), *find_faults(real)] == []
    frame = rendered[0][0]
    assert frame.flow_forward[22, 34] == pytest.approx([0.02283, 0.7251], abs=1e-5)
    assert frame.depth[22, 34] == pytest.approx(1.41119, abs=1e-5)
    assert frame.boxes.tolist() == [[29, 20, 10, 4]]
    assert real[0][0].flow_forward[22, 34].tolist() == [-0.0625, 0.65625]
