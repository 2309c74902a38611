"""The real pipeline, interrupted."""

import os
import random
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest
from batch_runs import EVERYTHING, LABELS, alive, contents, family, run, running, small_set, stamps, wait_until

from omniflow.dataset.layout import finished_clips


def test_ctrl_c_ends_every_worker_and_says_how_to_go_on(labels_only, tmp_path):
    with running(small_set(tmp_path, "--workers", 1, clips=50)) as process:
        wait_until(lambda: finished_clips(tmp_path) or not alive(process))
        members = family(process)
        os.killpg(process.pid, signal.SIGINT)
        printed = process.communicate()[0]
        assert process.returncode == 130 and not any(map(alive, members))
    assert "the same command resumes" in printed and "Traceback" not in printed
    assert contents(tmp_path / "clips/000000") == contents(labels_only / "clips/000000")


@pytest.mark.long
@pytest.mark.parametrize(("modalities", "clips", "kills"), [(LABELS, 12, 45), (EVERYTHING, 4, 10)])
def test_kills_at_random_moments(tmp_path, modalities, clips, kills):
    """Sets are made one after another, each resumed until a run ends by itself, until enough kills have hit."""

    def command(out):
        return small_set(out, "--workers", 2, "--set", "batch.retries=9", clips=clips, modalities=modalities)

    started = time.monotonic()
    with running(command(tmp_path / "unbroken")) as process:
        wait_until(lambda: list(tmp_path.glob("unbroken/.work/0*")) or not alive(process))
        start_up = time.monotonic() - started
        assert process.wait() == 0
    working = time.monotonic() - started - start_up
    expected = contents(tmp_path / "unbroken")

    rng, hits, sets, half_made = random.Random(0), [], 0, 0
    while len(hits) < kills:
        sets += 1
        out, kept = tmp_path / f"set{sets}", {}
        while True:
            with running(command(out)) as process:
                if len(hits) >= kills:
                    process.wait()
                elif rng.random() < 0.2:
                    time.sleep(rng.uniform(0, start_up))
                else:
                    old = set(out.glob(".work/0*"))
                    wait_until(lambda: set(out.glob(".work/0*")) - old or not alive(process))  # noqa: B023
                    time.sleep(rng.uniform(0, working / 2))
                    if (workers := family(process)[1:]) and rng.random() < 0.3:
                        with suppress(psutil.NoSuchProcess):
                            rng.choice(workers).kill()
                            hits.append("worker")
                        time.sleep(rng.uniform(0, working / 3))
                members = family(process)
                if alive(process):
                    process.kill()
                status = process.wait()
                wait_until(lambda: not any(map(alive, members)), 30)  # noqa: B023
            assert kept.items() <= stamps(out).items(), "a finished clip was written again"
            kept = stamps(out)
            for index in finished_clips(out):
                name = f"clips/{index:06d}"
                assert contents(out / name) == contents(tmp_path / "unbroken" / name)
            if status == 0:
                break
            assert status == -signal.SIGKILL
            hits.append("parent")
            half_made += any(out.glob(".work/0*"))
        assert contents(out) == expected
    print(f"{hits.count('parent')} parents and {hits.count('worker')} workers killed in {sets} sets")
    print(f"{half_made} kills left clips half made")
    assert half_made


@pytest.mark.long
def test_a_disk_that_really_fills(labels_only, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    # A small disk that only this shell and its children see. It is filled as the first clip appears.
    script = """
        mount -t tmpfs -o size=20m tmpfs "$0"
        "$@" & run=$!
        until [ -e "$0/set/clips/000000" ] || ! kill -0 $run; do sleep 0.01; done
        cat /dev/zero > "$0/filler" 2>/dev/null
        wait $run; echo "first run: $?"
        rm "$0/filler"; "$@" && cp -r "$0/set" "$0/../copy"
    """
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*private, "mount", "-t", "tmpfs", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("this system gives no private mounts")
    printed = run([*private, "bash", "-c", script, disk, *small_set(disk / "set", "--workers", 1)])
    assert "first run: 1" in printed and "Make room" in printed
    assert contents(tmp_path / "copy") == contents(labels_only)


@pytest.mark.long
def test_memory_stays_flat_over_200_clips(tmp_path):
    peaks = {}
    command = small_set(tmp_path, "--workers", 1, "--set", "clips_per_room=8", clips=200, modalities=EVERYTHING)
    with running(command) as process:
        while alive(process):
            with suppress(psutil.Error):
                used = sum(member.memory_info().rss for member in family(process))
                quarter = len(finished_clips(tmp_path)) // 50
                peaks[quarter] = max(peaks.get(quarter, 0), used)
            time.sleep(0.1)
        assert process.wait() == 0
    print("peak MB in each 50 clips:", [peaks[quarter] // 10**6 for quarter in range(4)])
    assert max(peaks[2], peaks[3]) < 1.1 * max(peaks[0], peaks[1])
