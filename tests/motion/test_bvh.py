import gzip

import numpy as np
import pytest
from bvh_files import builtin, bvh_text, parse
from hypothesis import given, settings
from hypothesis import strategies as st

from omniflow.errors import InputError
from omniflow.motion import bvh
from omniflow.motion.bvh import read_bvh
from omniflow.motion.capture import Capture

SMALL = """HIERARCHY
ROOT hip
{
  OFFSET 0 50 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT left arm
  {
    OFFSET 10 0 0
    CHANNELS 3 Yrotation Xrotation Zrotation
    JOINT Hand_End
    {
      OFFSET 5 0 0
      CHANNELS 3 Xrotation Yrotation Zrotation
      End Site
      {
        OFFSET 1 0 0
      }
    }
  }
}
MOTION
Frames: 2
Frame Time: .0083333
0 50 0 0 0 0 0 0 0 0 0 0
1 52 3 90 0 0 90 0 90 0 0 0
"""
# The hip's Z turn takes +X to +Y. The arm's own turns act Z first and Y last, and take +X to +Y, and so to -X.
POSITIONS = [[[0, 50, 0], [10, 50, 0], [15, 50, 0]], [[1, 52, 3], [1, 62, 3], [-4, 62, 3]]]

SAME = {
    "plain": SMALL,
    "no final newline": SMALL.rstrip(),
    "blank lines": SMALL.replace("\n", "\n\n"),
    "crlf and a bom": "\ufeff" + SMALL.replace("\n", "\r\n"),
    "cr": SMALL.replace("\n", "\r"),
    "tabs": SMALL.replace(" ", "\t"),
    "braces on the same line": SMALL.replace("\n{", " {").replace("\n  {", "{").replace("\n      {", " {"),
    "tight header": SMALL.replace("Frames: ", "Frames:").replace("Time: ", "Time:"),
    "letter case": SMALL.replace("rotation", "ROTATION").replace("End Site", "end site").replace("JOINT", "Joint"),
    "rest angles in offsets": SMALL.replace("OFFSET 10 0 0", "OFFSET 10 0 0 90 0 45"),
    "frames counts intervals": SMALL.replace("Frames: 2", "Frames: 1"),
}


@pytest.mark.parametrize("name", ["a b é.bvh", "A.BVH.GZ"])
@pytest.mark.parametrize("variant", SAME)
def test_files_as_tools_save_them(tmp_path, variant, name):
    content = SAME[variant].encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if "GZ" in name else content)
    motion = read_bvh(str(tmp_path / name))
    assert (motion.fps, motion.joint_names) == (120, ["hip", "left arm", "Hand_End"])
    np.testing.assert_allclose(motion.positions, POSITIONS, atol=1e-9)


@pytest.mark.parametrize(("arm", "hand"), [("10 0 0", "5 0 0"), ("0 0 0", "0 0 0")], ids=["places", "displacements"])
def test_position_channels_on_every_joint(arm, hand):
    text = SMALL.replace("CHANNELS 3", "CHANNELS 6 Xposition Yposition Zposition").split("0 50 0 0")[0]
    text += f"0 50 0 0 0 0 {arm} 0 0 0 {hand} 0 0 0\n1 52 3 90 0 0 {arm} 90 0 90 {hand} 0 0 0"
    np.testing.assert_allclose(parse(text, "a").positions, POSITIONS, atol=1e-9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a BVH file"),
        (SMALL[:200], "truncated"),
        (SMALL[:-9], "line 25: 8 numbers where the hierarchy has 12"),
        (SMALL.replace("Frames: 2", "Frames: 3"), "truncated.* 3, but there are 2"),
        (SMALL + SMALL[-28:] * 3, "announces 2, but there are 5"),
        (SMALL.replace("52", "5,2"), "line 25: '5,2' is not a number"),
        (SMALL.replace("52", "nan"), "line 25: 'nan' is not a finite"),
        (SMALL.replace("OFFSET 5 0 0", "OFFSET 5 x 0"), "line 12: 'x' is not a number"),
        (SMALL.replace("3 Yrotation", "3 Wrotation"), "line 9: CHANNELS"),
        (SMALL.replace("}\nMOTION", "MOTION"), "incomplete"),
        (SMALL.replace(".0083333", "0"), "Frame Time"),
        (SMALL.replace("Frames: 2", "Frames: 99999999999"), "must be from 1 to 500000"),
        ("HIERARCHY\nROOT a {\n" + "JOINT b {\n" * 300 + SMALL[SMALL.index("MOTION") :], "deeper than 200"),
        ("HIERARCHY\nROOT a {\n" + "JOINT b { }\n" * 3000 + SMALL[SMALL.index("MOTION") :], "more than 2000 joints"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_the_place_and_the_cause(text, message):
    with pytest.raises(InputError, match=f"^a.bvh.*{message}"):
        parse(text, "a.bvh")


def test_size_is_limited_after_decompression(tmp_path, monkeypatch):
    monkeypatch.setattr(bvh, "MAX_BYTES", 2**20)
    (tmp_path / "a.bvh.gz").write_bytes(gzip.compress(b" " * 2**24))
    with pytest.raises(InputError, match="larger than 1 MB"):
        read_bvh(tmp_path / "a.bvh.gz")


@pytest.mark.parametrize("content", [b"plain text", gzip.compress(SMALL.encode())[:-20]])
def test_damaged_gzip(tmp_path, content):
    (tmp_path / "a.bvh.gz").write_bytes(content)
    with pytest.raises(InputError, match="cannot be read"):
        read_bvh(tmp_path / "a.bvh.gz")


HUMAN = bvh_text(builtin("walk", 4).poses).replace("\n", " \n ").split(" ")
WORDS = ["", "{", "}", "\n", "0", "-1", "6", "1e8", "1e999", "nan", "JOINT", "ROOT", "End", "OFFSET", "CHANNELS"]
WORDS += ["MOTION", "Xposition", "LeftHand", "RightFoot", "Head", "\0", "٣"]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(HUMAN) - 1), st.sampled_from(WORDS) | st.text(max_size=3)), max_size=3))
@pytest.mark.filterwarnings("error")
def test_fuzzed_files_give_finite_motion_or_an_input_error(edits):
    words = list(HUMAN)
    for at, word in edits:
        words[at] = word
    try:
        motion = parse(" ".join(words), "a.bvh")
        poses = Capture(motion, {}).poses(np.arange(len(motion.values)), 24, np.zeros(len(motion.values), bool))
    except InputError as error:
        assert str(error).startswith("a.bvh") and len(str(error)) < 300
    else:
        assert all(np.isfinite(values).all() for values in (motion.positions, poses.limbs, poses.trunk, poses.points))
