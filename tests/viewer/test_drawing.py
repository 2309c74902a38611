import av
import numpy as np
import pytest
from PIL import Image, ImageSequence
from real_sets import main_returning
from small_sets import write_small_set

from omniflow import Dataset
from omniflow.cli.view import view
from omniflow.conventions import HIDDEN, OUTSIDE, SEEN
from omniflow.dataset.pictures import decode_picture
from omniflow.errors import InputError
from omniflow.viewer import colours
from omniflow.viewer.painter import Painter
from omniflow.viewer.preview import write_preview
from omniflow.viewer.save import choose_clips
from omniflow.viewer.strokes import draw_skeleton
from omniflow.viewer.video import gif_bytes
from omniflow.viewer.views import WholeView


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_small_set(tmp_path_factory.mktemp("set"), 4, frames=6)


def test_flow_colours_are_middleburys():
    still, right, down, left, up = colours.flow_colours(np.array([(0, 0), (2, 0), (0, 2), (-2, 0), (0, -9)]), 2)
    assert [still.tolist(), right.tolist()] == [[255, 255, 255], [255, 0, 0]]
    assert np.abs(np.array([down, left, up]) - [(255, 229, 0), (0, 209, 255), (88, 0, 255)]).max() <= 1


def test_layers_land_on_the_person_at_any_size(root):
    painter = Painter(Dataset(root)[0])
    frame = painter.clip[2]
    person = np.kron(frame.instances == 1, np.ones((3, 3), bool))
    masks, flow = (painter.whole(frame, 288, [layer], opacity=1) for layer in ("instances", "flow_forward"))
    assert np.array_equal((masks == colours.person_colour(0)).all(axis=-1), person)
    assert np.array_equal(flow.max(axis=-1) == 255, person)


@pytest.mark.parametrize(
    ("visibility", "drawn"), [(SEEN, {colours.LEFT}), (HIDDEN, {colours.HIDDEN_JOINT}), (OUTSIDE, set())]
)
def test_a_skeleton_shows_visibility(root, visibility, drawn):
    keypoints = np.zeros((17, 3))
    keypoints[0], keypoints[9] = (5, 5, SEEN), (80, 80, visibility)
    canvas = np.zeros((384, 384, 3), np.uint8)
    draw_skeleton(canvas, WholeView(Dataset(root)[0].camera, 384), keypoints)
    assert set(map(tuple, canvas[310:335, 310:335].reshape(-1, 3))) & {colours.LEFT, colours.HIDDEN_JOINT} == drawn


def test_the_preview_is_the_same_each_time_and_waits_for_a_clip(root, tmp_path):
    write_preview(root)
    first = (root / "preview.jpg").read_bytes()
    write_preview(root)
    assert (root / "preview.jpg").read_bytes() == first
    assert decode_picture(first).shape[0] > 4 * 400
    write_preview(write_small_set(tmp_path, 0))
    assert [path.name for path in tmp_path.iterdir()] == ["dataset.json"]


def test_save_writes_a_sheet_a_gif_and_an_mp4(root, tmp_path):
    view(root, save=tmp_path / "new" / "é.PNG", size=64, layers="Flow-Forward, boxes")
    assert Image.open(tmp_path / "new" / "é.PNG").size == (2 * (64 + 48) + 18, 2 * (64 + 26) + 18)
    view(root, save=tmp_path / "a.gif", size=64, clip=[1])
    assert [each.info["duration"] for each in ImageSequence.Iterator(Image.open(tmp_path / "a.gif"))] == [
        40,
        40,
        40,
        50,
        40,
        40,
    ]
    view(root, save=tmp_path / "a.mp4", size=65, split="val")
    with av.open(str(tmp_path / "a.mp4")) as video:
        stream = video.streams.video[0]
        assert (stream.codec_context.name, stream.pix_fmt, stream.average_rate) == ("h264", "yuv420p", 24)
        assert len(list(video.decode(stream))) == 12


def test_a_tilde_means_the_home_folder(root, tmp_path, monkeypatch):
    """No shell expands the one in `--save=~/sheet.jpg`."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    main_returning("view", root, "--save=~/sheet.jpg")
    main_returning("report", root, "--out", "~/report.html")
    with pytest.raises(SystemExit, match="error: ~no-such-set"):
        main_returning("check", "~no-such-set")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["report.html", "report.json", "sheet.jpg"]


def test_a_fast_gif_keeps_its_length(tmp_path):
    (tmp_path / "a.gif").write_bytes(gif_bytes((np.full((4, 4, 3), 2 * i, np.uint8) for i in range(120)), 120))
    delays = [each.info["duration"] for each in ImageSequence.Iterator(Image.open(tmp_path / "a.gif"))]
    assert min(delays) >= 20
    assert sum(delays) == pytest.approx(1000, abs=20)


def test_clips_are_chosen_by_action(root):
    assert [clip.index for clip in choose_clips(Dataset(root), (), "WALK", None, 9)] == [0, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "a.avi"}, "must end in"),
        ({"clip": [9]}, "no clip 9"),
        ({"action": "run"}, "there are: drinking, fall_on_face, walk"),
        ({"layers": "skeleton"}, "did you mean 'skeletons'"),
    ],
)
def test_bad_requests_write_nothing(root, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        view(root, save=tmp_path / options.pop("name", "a.jpg"), **options)
    assert not any(tmp_path.iterdir())
