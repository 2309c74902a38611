from concurrent.futures import ThreadPoolExecutor

import pytest
from batch_runs import contents
from fake_clips import IDENTITY

from omniflow.batch.disk import DiskBudget
from omniflow.batch.set_folder import claim, publish
from omniflow.dataset.layout import clip_folder, finished_clips
from omniflow.dataset.manifest import read_manifest, write_manifest
from omniflow.errors import InputError


def write(text):
    return lambda folder: (folder / "file").write_text(text)


def test_other_settings_are_refused_with_every_difference(tmp_path):
    old = {"versions": {"omniflow": "1"}, "config": {"lens": {"fov": 180}}, "files": {"a.bvh": "1", "b.bvh": "2"}}
    new = {"versions": {"omniflow": "2"}, "config": {"lens": {"fov": 190}}, "files": {"a.bvh": "3", "c.bvh": "2"}}
    claim(tmp_path, old, 2)
    before = contents(tmp_path)
    with pytest.raises(InputError) as refusal:
        claim(tmp_path, new, 5)
    assert {line.strip() for line in str(refusal.value).splitlines()[1:-1]} == {
        "lens.fov: 180 in the set, 190 now",
        'the version of omniflow: "1" in the set, "2" now',
        "the file a.bvh has other contents",
        "the file b.bvh is no longer used",
        "the file c.bvh is new",
    }
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["thesis.tex", ".bashrc"])
def test_a_folder_of_other_files_is_left_untouched(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        claim(tmp_path, IDENTITY, 1)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    with pytest.raises(InputError, match="is a file"):
        claim(tmp_path / name, IDENTITY, 1)


def test_an_imported_set_is_refused(tmp_path):
    write_manifest(tmp_path, {"clips": 1})
    with pytest.raises(InputError, match="did not make"):
        claim(tmp_path, IDENTITY, 1)


def test_what_a_kill_leaves_before_the_manifest_is_no_obstacle(tmp_path):
    (tmp_path / ".work").mkdir()
    (tmp_path / ".dataset.json.12ab.tmp").write_text("{")
    claim(tmp_path, IDENTITY, 3)
    assert read_manifest(tmp_path)["clips"] == 3


def test_of_runs_with_different_settings_that_start_together_one_wins(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        runs = [threads.submit(claim, tmp_path / "set", IDENTITY | {"config": {"seed": seed}}, 1) for seed in range(8)]
    winners = [seed for seed, run in enumerate(runs) if run.exception() is None]
    assert winners == [read_manifest(tmp_path / "set")["config"]["seed"]]


def test_fewer_clips_lower_the_plan_but_never_below_a_finished_clip(tmp_path):
    claim(tmp_path, IDENTITY, 1000)
    publish(tmp_path, 4, write("a"))
    claim(tmp_path, IDENTITY, 2)
    assert read_manifest(tmp_path)["clips"] == 5


def test_a_clip_is_invisible_until_it_is_whole(tmp_path):
    def fail_halfway(folder):
        write("half")(folder)
        assert finished_clips(tmp_path) == []
        raise RuntimeError

    claim(tmp_path, IDENTITY, 1)
    with pytest.raises(RuntimeError):
        publish(tmp_path, 0, fail_halfway)
    assert finished_clips(tmp_path) == [] and not list(tmp_path.glob(".work/0*"))


def test_a_run_that_is_overtaken_leaves_the_winners_clip_alone(tmp_path):
    def overtaken(folder):
        publish(tmp_path, 0, write("first"))
        folder.mkdir(exist_ok=True)
        write("second")(folder)

    claim(tmp_path, IDENTITY, 1)
    publish(tmp_path, 0, overtaken)
    assert (clip_folder(tmp_path, 0) / "file").read_text() == "first" and not list(tmp_path.glob(".work/0*"))


def test_measured_clips_replace_the_disk_forecast(tmp_path, monkeypatch):
    monkeypatch.setattr(DiskBudget, "free", lambda self: 10_000)
    claim(tmp_path, IDENTITY, 200)
    DiskBudget(tmp_path, forecast_bytes=1).require(101)
    for index in range(8):
        publish(tmp_path, index, write("x" * 100))
    budget = DiskBudget(tmp_path, forecast_bytes=1)
    budget.require(100)
    with pytest.raises(InputError, match=r"need about 10\.1 kB"):
        budget.require(101)
