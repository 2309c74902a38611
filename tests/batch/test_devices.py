"""The arrangement for GPUs, with Cycles on the CPU in a GPU's place."""

from threading import Thread

import psutil
import pytest
from batch_runs import EVERYTHING, contents, small_set, wait_until

from omniflow.batch import devices
from omniflow.cli import main
from omniflow.config.generate import Config
from omniflow.dataset.layout import finished_clips
from omniflow.errors import InputError


def with_blender():
    children = psutil.Process().children()
    return [child for child in children if any("/bpy/" in mapped.path for mapped in child.memory_maps())]


@pytest.mark.long
@pytest.mark.parametrize("gpus", [1, 2])
def test_workers_share_one_blender_for_each_gpu_and_survive_its_death(with_rgb, tmp_path, monkeypatch, capsys, gpus):
    monkeypatch.setattr("omniflow.batch.missing_clips.choose_gpus", lambda config: ["cpu"] * gpus)
    blenders = []

    def kill_them():
        wait_until(lambda: finished_clips(tmp_path))
        blenders.extend(with_blender())
        for blender in blenders:
            blender.kill()

    Thread(target=kill_them, daemon=True).start()
    with pytest.raises(SystemExit) as ended:
        main(small_set(tmp_path, "--workers", 3, modalities=EVERYTHING)[3:])
    assert ended.value.code == 0 and len(blenders) == gpus
    assert "Blender on cpu: the process died" in capsys.readouterr().err
    assert contents(tmp_path) == contents(with_rgb)


def test_a_gpu_that_is_asked_for_must_be_there():
    if devices.choose_gpus(Config(device="auto")):
        pytest.skip("this machine has a GPU")
    with pytest.raises(InputError, match="finds no GPU"):
        devices.choose_gpus(Config(device="gpu"))


def test_a_missing_system_library_comes_with_its_install_line(tmp_path, monkeypatch):
    loader_says = "libXi.so.6: cannot open shared object file: No such file or directory"
    (tmp_path / "bpy.py").write_text(f"raise ImportError({loader_says!r})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(InputError, match=r"(?s)libXi.so.6 is missing.*apt-get install -y .*libxi6"):
        devices.choose_gpus(Config(device="cpu"))
