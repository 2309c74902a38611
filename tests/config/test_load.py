from pathlib import Path

import pytest

from omniflow.config.generate import Config
from omniflow.config.load import load_config
from omniflow.config.presets import presets
from omniflow.errors import InputError


@pytest.fixture
def load(tmp_path):
    def load(text, flags=None, *assignments):
        (tmp_path / "my set.yaml").write_text(text)
        return load_config(tmp_path / "my set.yaml", flags, assignments)

    return load


def test_flags_override_the_file_and_assignments_override_both(load):
    text = "Size: 100\nseed: 5\nframes: 9\nSTORAGE: {rgb: png, jpeg_quality: 50}"
    config = load(text, {"size": 200, "seed": 0, "frames": 7}, "frames=8", "storage.JPEG-quality=60")
    assert (config.size, config.seed, config.frames) == (200, 0, 8)
    assert (config.storage.rgb, config.storage.jpeg_quality) == ("png", 60)
    assert load(text, None, "storage={jpeg_quality: 70}").storage.rgb == "png"


def test_spelling_and_order_make_no_difference(load):
    typed = "Mount: WALL\nModalities: Mask, RGB\nactions: Walk, Fall-On-Face\nmotion: Builtin\nClips per room: 2\nlens:"
    assert load(typed) == Config(
        mount="wall", modalities=("rgb", "mask"), actions=("walk", "fall_on_face"), clips_per_room=2
    )
    assert load("") == Config()


def test_paths_in_a_file_start_from_that_file_and_flags_from_here(load, tmp_path):
    config = load("out: 2024\nCamera: ../é.yaml\nmotion: [cmu, ./cmu, takes, ~/more]")
    assert (config.out, config.camera) == (tmp_path / "2024", tmp_path / "../é.yaml")
    assert config.motion == ("cmu", str(tmp_path / "cmu"), str(tmp_path / "takes"), str(Path.home() / "more"))
    rooms = load("rooms: {templates: [office, mine.yaml], textures: wood}").rooms
    assert (rooms.templates, rooms.textures) == (("office", str(tmp_path / "mine.yaml")), tmp_path / "wood")
    config = load("out: a", {"out": "b", "motion": ["./cmu", "x,y.bvh"]})
    assert (config.out, config.motion) == (Path("b"), ("./cmu", "x,y.bvh"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["seed: 1\nframse: 3"], "my set.yaml, line 2: framse: unknown key; did you mean 'frames'"),
        (["storage:\n  jpg_quality: 3"], "line 2: storage.jpg_quality: unknown key; did you mean 'jpeg_quality'"),
        (["size: 64\nSize: 32"], "line 2: Size: this key is given twice"),
        (["size: 100000"], "line 1: size: should be less than or equal to 4096, not 100000"),
        (["fps: .nan"], "fps: should be a finite number"),
        (["modalities: []"], "modalities: .*at least 1"),
        (["storage: png"], "storage: should be a section"),
        (["- size"], "should hold `key: value` lines"),
        (["size: 64", {"size": 0}], "^--size: should be greater"),
        (["", {"shard": "4/4"}], "^--shard: should be I/N"),
        (["", {"actions": ","}], "^--actions: should name at least one"),
        (["", {"modalities": "rgb,flo"}], "should be 'rgb', .* not 'flo'"),
        (["", None, "seed"], "write KEY=VALUE"),
        (["", None, "storage.rbg=png"], "^--set storage.rbg: unknown key; did you mean 'rgb'"),
    ],
)
def test_refusals_name_the_place_and_the_cause(load, arguments, message):
    with pytest.raises(InputError, match=message):
        load(*arguments)


def test_every_preset_loads_by_name():
    assert "quickstart" in presets()
    for name, path in presets().items():
        assert load_config(name.upper(), {"out": "x"}) == load_config(path, {"out": "x"})
    with pytest.raises(InputError, match="did you mean 'quickstart'"):
        load_config("quikstart")
