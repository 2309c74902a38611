import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from batch_runs import run
from real_sets import main_returning

from omniflow.config.presets import models
from omniflow.learn.recipes import read_recipe
from omniflow.system_libraries import TRAIN_MODULES


@pytest.mark.parametrize("name", models())
def test_a_copied_model_is_the_same_recipe_and_can_move(name, tmp_path):
    main_returning("presets", name, "--out", tmp_path / "é 1")
    moved = (tmp_path / "é 1").rename(tmp_path / "b")
    assert read_recipe(moved / models()[name].name) == read_recipe(name)


def test_a_copied_model_replaces_no_edited_base(tmp_path):
    (tmp_path / "mine_base").mkdir()
    (tmp_path / "mine_base/posec3d.py").write_text("edited")
    with pytest.raises(SystemExit, match="File exists"):
        main_returning("presets", "posec3d_cpu", "--out", tmp_path / "mine.py")
    assert not (tmp_path / "mine.py").exists()


def test_the_modules_of_the_train_extra_are_known():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    extra, owners = " ".join(project["optional-dependencies"]["train"]), packages_distributions()
    assert all(owners[module][0].replace("_", "-") in extra for module in TRAIN_MODULES)


def test_without_the_train_extra_learning_commands_give_the_install_line():
    script = f"""
import sys
sys.modules.update(dict.fromkeys({TRAIN_MODULES}))
from omniflow.cli import main
for command in ["train posec3d_cpu --data a --out b", "test a --data b", "predict a b"]:
    try:
        main(command.split())
    except SystemExit as end:
        print(end.code)
"""
    assert run([sys.executable, "-c", script]).count("-m pip install 'omniflow[train]'") == 3
