"""Running `omniflow` as users do, and watching its processes and files."""

import hashlib
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

OMNIFLOW = [sys.executable, "-m", "omniflow"]
LABELS = "flow,mask,depth,keypoints"
EVERYTHING = f"rgb,{LABELS}"


def small_set(out, *flags, clips=4, modalities=LABELS):
    """The command for a few tiny clips, two to a room."""
    tiny = ["--size", 48, "--frames", 3, "--actions", "walk,turn_left", "--quality", "draft", "--device", "cpu"]
    sizes = ["--clips", clips, "--set", "clips_per_room=2", "--modalities", modalities]
    return [*OMNIFLOW, "generate", *map(str, ["--out", out, *tiny, *sizes, *flags])]


def run(command, status=0, env=None, **options):
    """What the command printed."""
    ended = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=os.environ | (env or {}), timeout=1800, **options
    )
    printed = ended.stdout + ended.stderr
    assert ended.returncode == status and "Traceback" not in printed, printed
    return printed


@contextmanager
def running(command, env=None):
    """In a process group of its own, as from a terminal. What a kill leaves in the temporary folder is removed."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        psutil.Popen(
            list(map(str, command)),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"TMPDIR": scratch} | (env or {}),
            start_new_session=True,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.poll()
            for member in family(process):
                with suppress(psutil.Error):
                    member.kill()


def family(process):
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def wait_until(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def contents(folder):
    """Every file below a folder, with its checksum."""
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def stamps(root):
    """Changes for a clip that is written again."""
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in Path(root).glob("clips/*/*")}
