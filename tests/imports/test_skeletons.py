import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from real_sets import imported, opens_everywhere
from scipy.spatial.transform import Rotation
from small_sets import STANDING

from omniflow.conventions import KEYPOINTS
from omniflow.imports.recording import Recording, in_our_order
from omniflow.imports.world import into_world

Y_UP = Rotation.from_euler("x", -90, degrees=True).as_matrix()
TILTED = Rotation.from_euler("x", -100, degrees=True).as_matrix()
TIMES = np.arange(31) / 30


def walker(times):
    """Walks along -Y at 1 m/s, with knees a little bent and the left hand raised."""
    body = STANDING.copy()
    body[13:15, 1] -= 0.04
    body[15:, 2], body[9, 2] = 0.08, 1.5
    return body + np.multiply.outer(times, (0, -1, 0))[:, None]


def world(clip):
    points = np.array([frame.keypoints_3d[0] for frame in clip if frame.keypoints is not None])
    return points @ clip.camera.pose[:3, :3].T + clip.camera.pose[:3, 3]


def assert_is_the_walker(points, times, joints=slice(0, 17), within=0.002):
    """Up to where it stands and which way it faces: a mirror image does not pass."""
    truth = walker(times)
    here, there = ((each - each[:, 5:].mean(axis=(0, 1)) * (1, 1, 0))[:, joints] for each in (points, truth))
    flat = [each.reshape(-1, 3)[:, :2] @ (1, 1j) for each in (here, there)]
    turn = np.vdot(*flat) / abs(np.vdot(*flat))
    assert max(np.abs(flat[0] * turn - flat[1]).max(), np.abs(here - there)[..., 2].max()) < within


def table(times=TIMES, names=KEYPOINTS, clock="time"):
    header = ",".join([clock, *(f"{name}_{axis}" for name in names for axis in "xyz")])
    joints = (walker(times) @ Y_UP.T + (3, 1, 2))[:, -len(names) :].reshape(len(times), -1)
    return "\n".join([header, *(",".join(f"{value:.6f}" for value in row) for row in np.c_[times, joints])]) + "\n"


@pytest.fixture
def run(tmp_path):
    def run(text, *flags):
        (tmp_path / "in/Walk").mkdir(parents=True, exist_ok=True)
        if text is not None:
            (tmp_path / "in/Walk/anna_1.csv").write_bytes(text.encode())
        return imported("skeletons", tmp_path / "in", tmp_path / "out", *flags)

    return run


def write_utkinect(folder, subjects):
    numbers = np.array([100, 100, 104, 116, 120, 120, 132, 140, 152, 160, 172, 180])
    joints = walker((numbers - 100) / 60)
    joints[4] += 1  # a false skeleton under a repeated number
    points = np.concatenate([joints, joints[:, 3:5].mean(axis=1, keepdims=True)], axis=1)
    kinect = points[:, [11, 11, 5, 17, 5, 7, 9, 9, 6, 8, 10, 10, 11, 13, 15, 15, 12, 14, 16, 16]] @ TILTED.T + 2
    folder.mkdir()
    for subject in subjects:
        np.savetxt(folder / f"joints_{subject}_e01.txt", np.c_[numbers, kinect.reshape(len(numbers), -1)], "%.6f")
    ranges = "walk: 100 160\r\npickUp: 160 180 \r\ncarry:  NaN NaN\r\npush: 104 120\r\n"
    (folder / "actionLabel.txt").write_text("".join(f"{subject}_e01\r\n{ranges}" for subject in subjects))
    return folder


def test_utkinect(tmp_path, capsys):
    data = imported("skeletons", write_utkinect(tmp_path / "in", ["s03", "s04"]), tmp_path / "out")
    assert "s03_e01 has no frames of carry" in capsys.readouterr().err
    assert [(clip.people[0].performer, clip.split) for clip in data] == [("s03", "val")] * 3 + [("s04", "test")] * 3
    assert {clip.action: clip.people[0].details["counts_as"] for clip in data} == {
        "walk": ["walk", "walk_old_man"],
        "pickUp": ["upbend_from_knees", "upbend_from_waist"],
        "push": [],
    }
    assert_is_the_walker(world(data[0]), np.arange(25) / 24, slice(5, 17))
    assert_is_the_walker(world(data[0]), np.arange(25) / 24, within=0.03)
    assert data[0][0].keypoints[0, :, 2].tolist() == [1] * 5 + [2] * 12
    assert np.allclose(data[0].camera.pose[:3, 2], (0, 0, -1))
    assert opens_everywhere(data, tmp_path, ["coco", "pose", "webdataset"])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n").replace(",", ";").replace(".", ",") + ";;\r\n",
        lambda text: "Session 3, left shoulder injured\n\n" + text.replace(",", "\t").upper(),
        lambda text: text.replace(",", ", ").replace("left_", "L").replace("right_", "Right ").replace("_", "."),
    ],
)
def test_a_table_as_people_save_it(run, saved):
    clip = run(saved(table()), "--up", "Y")[0]
    assert (clip.action, clip.people[0].performer, clip.split) == ("walk", "anna", "test")
    assert_is_the_walker(world(clip), np.arange(25) / 24)


def test_an_array_in_millimetres_with_left_handed_axes(run, tmp_path, capsys):
    (tmp_path / "in/Walk").mkdir(parents=True)
    np.save(tmp_path / "in/Walk/ben.npy", (walker(TIMES) * (1000, 1000, -1000))[:, ::-1])
    (tmp_path / "in/joints.txt").write_text("\n".join(KEYPOINTS[::-1]))
    assert_is_the_walker(world(run(None, "--up", "-z", "--source-fps", 30, "--fps", 10)[0]), np.arange(11) / 10)
    assert "mirrored" in capsys.readouterr().err


def test_a_long_hole_is_not_invented(run):
    clip = run(table(np.r_[0, 0.25, 1.0, 1.25], KEYPOINTS[5:]), "--up", "y", "--fps", 4)[0]
    assert [frame.keypoints is not None for frame in clip] == [True, True, False, False, True, True]


def test_views_share_a_take_and_differ_in_camera(run):
    first, second = run(table(), "--up", "y", "--views", 2, "--height", 3)
    assert first.people[0].take == second.people[0].take
    assert first.camera.pose[2, 3] == 3 and not np.allclose(first.camera.pose, second.camera.pose)
    assert np.allclose(world(first), world(second), atol=1e-5)


@given(st.floats(-25, 25), st.floats(-25, 25), st.floats(0, 360), st.sampled_from([1, 100, 1000]), st.booleans())
def test_any_tilted_sensor_gives_the_same_person(tmp_path_factory, pitch, roll, heading, unit, mirrored):
    sensor = Rotation.from_euler("zxy", [heading, pitch, roll], degrees=True).as_matrix() * (1 - 2 * mirrored, 1, 1)
    path = tmp_path_factory.getbasetemp()
    joints = in_our_order((walker(TIMES) @ sensor.T + 5) * unit, KEYPOINTS, path)
    (placed,) = into_world([Recording(path, "", "", TIMES, joints, ())], "z", True, None, [])
    assert_is_the_walker(placed.joints[:, :17], TIMES)


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (table(), "", "it is --up=y"),
        (table(), "--up z", "nobody ever stands upright along z"),
        (table(), "--up y --scale 10", "give the metres in one unit"),
        (table(clock="frame"), "--up y", "--source-fps"),
        (table(TIMES[::-1]), "--up y", "time runs backwards"),
        (table(TIMES[:1]), "--up y", "fewer than two moments"),
        (table(names=KEYPOINTS[6:]), "--up y", "not named: left_shoulder"),
        (table().replace("nose_z", "score"), "--up y", "missing: nose_z"),
        (table().replace("0.033333", "soon", 1), "--up y", "line 3: not a number: 'soon'"),
        (table() + "1,2", "--up y", "line 33: 2 cells"),
        (table().partition("\n")[2], "--up y", "must name the columns"),
        (None, "--up y", "no recordings"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_named_and_leaves_nothing(run, tmp_path, text, flags, message):
    with pytest.raises(SystemExit, match=message):
        run(text, *flags.split())
    assert not (tmp_path / "out").exists()


def test_a_pickle_is_never_loaded(run, tmp_path):
    (tmp_path / "in/Walk").mkdir(parents=True)
    np.save(tmp_path / "in/Walk/ben.npy", np.array([{}]))
    (tmp_path / "in/joints.txt").write_text("\n".join(KEYPOINTS))
    with pytest.raises(SystemExit, match="not a NumPy array of numbers"):
        run(None, "--up", "z", "--source-fps", 30)


def test_real_utkinect_people_stand_on_the_floor_and_face_the_way_they_walk(real_data, tmp_path):
    data = imported("skeletons", real_data / "utkinect", tmp_path / "out", "--workers", 1)
    assert [sum(clip.split == split for clip in data) for split in ("val", "test")] == [60, 139]
    for points in (world(clip) for clip in data if (clip.split, clip.action) == ("val", "walk")):
        travel = points[-1, 11] - points[0, 11]
        assert abs(travel[2]) < 0.15 and 0 < np.median(points[:, 15:, 2].min(axis=1)) < 0.2
        assert np.cross(points[:, 5] - points[:, 6], (0, 0, 1)).mean(axis=0) @ travel > 0
