import os
from pathlib import Path

import pytest
from batch_runs import EVERYTHING, run, small_set


@pytest.fixture(autouse=True)
def workers_find_the_fakes(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)


@pytest.fixture(scope="session")
def labels_only(tmp_path_factory):
    """An unbroken run with one worker, in which importing Blender is an error."""
    folder = tmp_path_factory.mktemp("labels_only")
    (folder / "bpy.py").write_text("raise SystemExit('Blender was imported')")
    run(small_set(folder / "set", "--workers", 1), env={"PYTHONPATH": str(folder), "PYTHONHASHSEED": "1"})
    return folder / "set"


@pytest.fixture(scope="session")
def with_rgb(tmp_path_factory):
    out = tmp_path_factory.mktemp("with_rgb") / "set"
    run(small_set(out, "--workers", 1, modalities=EVERYTHING))
    return out
