"""The real command refuses bad input before it writes anything, under a cap on memory and CPU time."""

import gzip
import resource

import pytest
from batch_runs import OMNIFLOW, run

from omniflow.batch.child import ONE_THREAD

LONG = pytest.mark.long
BVH = """HIERARCHY
ROOT Hips
{
OFFSET 0 0 0
CHANNELS 3 Xposition Yposition Zposition
End Site
{
OFFSET 0 1 0
}
}
MOTION
Frames: 3
Frame Time: 0.04
0 0 0
"""
ALIASES = "a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(20))


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60,) * 2)


def refusal(folder, *arguments):
    quick_if_accepted = ["--size", 16, "--clips", 1]
    printed = run(
        [*OMNIFLOW, "generate", *arguments, *quick_if_accepted], status=1, cwd=folder, env=ONE_THREAD, preexec_fn=capped
    )
    assert not (folder / "out").exists()
    message = printed[printed.index("error: ") :]
    assert len(message) < 500
    return message


@pytest.mark.parametrize(
    ("flags", "name", "text", "cause"),
    [
        ([], "set.yaml", ALIASES, "counting aliases"),
        ([], "set.yaml", "a: " + "[" * 500_000, "nested deeper"),
        ([], "set.yaml", "frames: 1000000000", "less than or equal to 10000"),
        pytest.param([], "set.yaml", "a: [" + "1," * 400_000 + "]", "over 50,000 values", marks=LONG),
        (["--motion"], "walk.bvh", BVH, "walk.bvh"),
        pytest.param(["--motion"], "walk.bvh", BVH + "0 x 0\n0 0 0\n", "line 15", marks=LONG),
        pytest.param(["--motion"], "walk.bvh", BVH.replace(": 3", ": 9999999999"), "walk.bvh", marks=LONG),
        pytest.param(["--camera"], "lens.yaml", "name: my thesis", "lens.yaml", marks=LONG),
        pytest.param(["--camera"], "lens.yaml", ALIASES, "counting aliases", marks=LONG),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_bad_file(tmp_path, flags, name, text, cause):
    (tmp_path / name).write_text(text)
    message = refusal(tmp_path, *flags, name)
    assert name in message and cause in message


@LONG
def test_a_motion_file_that_unpacks_to_gigabytes(tmp_path):
    (tmp_path / "walk.bvh.gz").write_bytes(gzip.compress(BVH.encode()) + gzip.compress(b"0 0 0\n" * 2_000_000) * 400)
    assert "walk.bvh.gz" in refusal(tmp_path, "--motion", "walk.bvh.gz")


@LONG
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--actions", "wlak"], "walk"),
        (["--motion", "absent"], "absent"),
        (["--camera", "absent.yaml"], "absent.yaml"),
        (["--camera", "/dev/zero"], "not a plain file"),
        (["--save-blend", "--modalities", "mask"], "needs rgb"),
        (["--actions", "push_object", "--set", "rooms.size={width: 2, length: 2, height: 2.4}"], "too small"),
    ],
)
def test_bad_flags(tmp_path, flags, cause):
    assert cause in refusal(tmp_path, *flags)
