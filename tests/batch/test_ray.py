import os
import socket
import subprocess
import sys

import psutil
import pytest
from batch_runs import alive, contents, family, run, running, small_set, wait_until
from ray_cluster import ENVIRONMENT

from omniflow.dataset.layout import finished_clips

pytestmark = pytest.mark.long


@pytest.fixture
def cluster():
    pytest.importorskip("ray")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with psutil.Popen([sys.executable, "-m", "ray_cluster"], env=os.environ | ENVIRONMENT, **pipes) as process:
        yield process, next(line.split()[1] for line in process.stdout if line.startswith("address 127.0.0.1:"))


def test_a_set_is_finished_although_a_node_dies(cluster, tmp_path):
    nodes, address = cluster

    def workers():
        return [member for member in family(nodes) if alive(member) and "batch.child" in " ".join(member.cmdline())]

    run(small_set(tmp_path / "local", clips=24))
    out = tmp_path / "ray"
    with running(small_set(out, "--ray", address, clips=24), env=ENVIRONMENT) as process:
        wait_until(lambda: (len(workers()) == 2 and len(finished_clips(out)) >= 3) or not alive(process))
        both = workers()
        print("kill", file=nodes.stdin, flush=True)
        printed = process.communicate()[0]
        assert process.returncode == 0, printed
    assert "2 Ray nodes" in printed and "was lost" in printed
    assert contents(out) == contents(tmp_path / "local")
    wait_until(lambda: not any(map(alive, both)), 60)

    with running(small_set(out, "--ray", address, clips=500), env=ENVIRONMENT) as process:
        left = wait_until(workers)
        process.kill()
        wait_until(lambda: not any(map(alive, left)), 120)


def test_an_address_without_a_cluster_is_refused(tmp_path):
    pytest.importorskip("ray")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        command = small_set(tmp_path / "set", "--ray", f"127.0.0.1:{closed.getsockname()[1]}")
        assert "no Ray cluster there" in run(command, status=1, env=ENVIRONMENT)
    assert not (tmp_path / "set").exists()
