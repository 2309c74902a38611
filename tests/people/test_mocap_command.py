import av
import numpy as np
import pytest
from staged_actors import actor

from omniflow.cli import main
from omniflow.dataset.pictures import decode_picture
from omniflow.viewer.mocap_preview import Shot, draw, posed_meshes


def run(*arguments):
    try:
        main(["mocap", *map(str, arguments)])
    except SystemExit as stop:
        return stop.code or 0
    return 0


def test_the_preview_draws_a_person_where_it_projects_them():
    made = actor("walk", 0)
    shot = Shot(made.keypoints(0).mean(0), 2.3, (30, 20), 120, 90)
    changed = np.abs(draw(posed_meshes(made, 0), shot).astype(int) - draw([], shot)).max(2) > 0
    columns, rows = shot.project(made.keypoints(0)).astype(int).T
    assert changed[rows, columns].all() and changed.mean() < 0.3
    assert rows[0] < rows[15] and columns[5] > columns[6]  # head up; seen from the front, their left is on our right


def test_list_shows_the_catalogue_without_downloading(capsys, tmp_path):
    assert run("list", "--actions", "fall_on_face,walk", "--set", f"mocap.cache={tmp_path}") == 0
    rows = {line.split()[0]: line.split()[1:] for line in capsys.readouterr().out.splitlines()}
    assert rows["fall_on_face"] == ["built-in", "built-in", "1", "by", "1"]
    assert "brooming" not in rows and not list(tmp_path.iterdir())


def test_a_sheet_of_actions(tmp_path):
    out = tmp_path / "new folder" / "é.PNG"
    assert run("preview", "builtin", "--actions", "walk,drinking", "--size", 48, "--out", out) == 0
    assert decode_picture(out.read_bytes()).shape[1] == 2 * 4 * 48 + 6


def test_a_file_as_a_sheet_and_as_a_video(real_data, tmp_path):
    for name in ("a.jpg", "a.mp4"):
        assert run("preview", real_data / "cmu/02_01.bvh.gz", "--size", 33, "--out", tmp_path / name) == 0
    assert decode_picture((tmp_path / "a.jpg").read_bytes()).shape[0] > 3 * 33
    with av.open(tmp_path / "a.mp4") as video:
        assert video.streams.video[0].frames > 48


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("preview", "missing.bvh"), "missing.bvh: no such file"),
        (("preview", "builtin", "--out", "a.mp4"), "a.mp4: the name must end in"),
        (("list", "--actions", "wlak"), "walk"),
        (("fetch", "--actions", "wlak", "--set", "mocap.mirror=none"), "walk"),
    ],
)
def test_bad_input_is_one_message(arguments, message):
    assert message in run(*arguments)


def test_fetch_keeps_what_the_cache_holds(real_data, tmp_path, capsys):
    (tmp_path / "90_16.bvh.gz").write_bytes((real_data / "cmu/90_16.bvh.gz").read_bytes())
    settings = ("--set", f"mocap.cache={tmp_path}", "--set", "mocap.mirror=none")
    assert run("fetch", "--actions", "fall_on_face", *settings) == 0
    assert str(tmp_path) in capsys.readouterr().out
