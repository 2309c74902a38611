import inspect
import sys

import pytest
from batch_runs import run

from omniflow.cli import main
from omniflow.cli.generate import generate
from omniflow.config.generate import Config
from omniflow.config.load import load_config


def status(*arguments):
    """0, or the message that the command exits with."""
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    return ended.value.code


def test_help_imports_nothing_heavy():
    script = """
import sys
from omniflow.cli import _COMMANDS, main
for command in [[], *([name] for name in _COMMANDS)]:
    try:
        main([*command, "--help"])
    except SystemExit as end:
        assert not end.code
print("heavy:", sorted({"bpy", "torch", "cv2", "scipy", "numba", "ray"} & set(sys.modules)))
"""
    assert run([sys.executable, "-c", script]).endswith("heavy: []\n")


def test_every_flag_is_a_key():
    assert set(inspect.signature(generate).parameters) - set(Config.model_fields) == {"config", "assignments"}


def test_flags_reach_the_run_and_failed_clips_reach_the_exit_status(monkeypatch):
    configs = []
    monkeypatch.setattr("omniflow.batch.run.make_set", lambda config: configs.append(config) or {3: "a cause"})
    flags = "quickstart --seed 0 --motion CMU --motion a.bvh --mount Wall --save-blend --set fps=30 --set people=2"
    assert "1 of the clips failed" in status("generate", *flags.split())
    expected = {"motion": ["cmu", "a.bvh"], "mount": "wall", "save_blend": True, "fps": 30, "people": 2}
    assert configs == [load_config("quickstart", expected)]


def test_a_preset_is_listed_and_copied_out_but_never_over_a_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert status("presets") == 0 and "quickstart" in capsys.readouterr().out
    assert status("presets", "Quickstart") == 0
    assert load_config("quickstart.yaml") == load_config("quickstart")
    (tmp_path / "quickstart.yaml").write_text("clips: 99")
    assert status("presets", "quickstart") == "error: quickstart.yaml: File exists"
    assert load_config("quickstart.yaml").clips == 99
    assert "did you mean 'quickstart'" in status("presets", "quikstart")
