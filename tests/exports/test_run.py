import contextlib
import errno
import os
import shutil
import subprocess
import sys

import pytest
from small_sets import write_small_set

from omniflow import Dataset
from omniflow.cli import main
from omniflow.errors import InputError
from omniflow.exports.formats import FORMATS
from omniflow.exports.run import export_dataset

POOL_AT_ONCE = """
from omniflow.cli import main
from omniflow.dataset import parallel
assert parallel._TRIAL and parallel._WORTH_A_POOL
parallel._TRIAL = parallel._WORTH_A_POOL = 0
main()
"""


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name == "coco" else pytest.mark.long) for name in FORMATS]
)
def test_the_command_with_two_workers_writes_the_same_bytes_as_one(data, export, tmp_path, name):
    arguments = ["export", data.root, "--format", name.upper(), "--out", tmp_path / "two", "--workers", "2"]
    done = subprocess.run([sys.executable, "-c", POOL_AT_ONCE, *arguments], capture_output=True, text=True, check=True)
    assert "2 train, 1 val, 1 test" in done.stdout
    assert contents(tmp_path / "two") == contents(export(data, name)[0])


def test_help_lists_every_format(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    with contextlib.suppress(SystemExit):
        main(["export", "--help"])
    assert ", ".join(FORMATS) in capsys.readouterr().out


def test_nothing_is_overwritten(data, export, tmp_path):
    (tmp_path / "export yolo").mkdir()  # an empty folder is fine
    out, _ = export(data, "yolo")
    before = contents(out)
    for taken in out, out / "data.yaml":
        with pytest.raises(InputError, match="never overwrite"):
            export_dataset(data.root, "coco", taken)
    assert contents(out) == before
    with pytest.raises(InputError, match="inside the data set"):
        export_dataset(data.root, "coco", data.root / "coco")


def test_a_killed_export_is_named_as_such(data, tmp_path):
    (tmp_path / "UNFINISHED").mkdir()
    with pytest.raises(InputError, match="was killed"):
        export_dataset(data.root, "coco", tmp_path)


def test_a_damaged_clip_is_named_and_leaves_no_export(data, export, tmp_path):
    damaged = Dataset(shutil.copytree(data.root, tmp_path / "set"))
    (damaged[2].folder / "flow_forward.zip").write_bytes(b"PK")
    with pytest.raises(InputError, match=r"000002/flow_forward\.zip"):
        export(damaged, "kitti")
    assert list(tmp_path.iterdir()) == [damaged.root]


def test_a_set_in_the_making_and_a_missing_split_are_noted(data, export, tmp_path):
    root = shutil.copytree(data.root, tmp_path / "set")
    shutil.rmtree(root / "clips/000001")
    notes = export(Dataset(root), "yolo")[1]["notes"]
    assert "only 3 of the set's 4 clips" in notes[0] and "no val clips" in notes[1]


def test_pictures_are_copied_to_another_disk(data, export, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EXDEV, "another disk")

    monkeypatch.setattr(os, "link", refuse)
    copy = export(data, "coco")[0] / "train/000000_000000.jpg"
    assert copy.read_bytes() == data[0][0].rgb_path.read_bytes() and not copy.samefile(data[0][0].rgb_path)


@pytest.mark.parametrize("name", FORMATS)
def test_a_keypoints_only_set_exports_or_says_what_it_lacks(tmp_path, export, name):
    data = Dataset(write_small_set(tmp_path / "set", 1, 2, modalities=("keypoints",)))
    if name in ("coco", "pose", "webdataset"):
        assert len(contents(export(data, name)[0])) > 1
    else:
        with pytest.raises(InputError, match=r"needs (rgb|mask).*holds only keypoints"):
            export(data, name)


def test_a_misspelt_format_gets_a_hint(data, export):
    with pytest.raises(InputError, match="did you mean 'kitti'"):
        export(data, "kiti")
