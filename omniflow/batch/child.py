"""A function running in a fresh Python process that cannot outlive its parent.

This is not `multiprocessing`: that would run the caller's main script again, and hand on the caller's `sys.path` and
thread counts. Messages go through the child's standard input and output; what it prints only explains a crash.
"""

import ctypes
import errno
import faulthandler
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

import psutil

from omniflow.errors import InputError
from omniflow.system_libraries import explain

# Work is spread over processes. One thread also keeps sums in one order, so results do not depend on the core count.
ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "NUMBA_NUM_THREADS",
        "OPENCV_FOR_THREADS_NUM",
    ),
    "1",
)
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Fault:
    """A child's last message: why it ended."""

    cause: str
    details: str = ""
    disk_full: bool = False

    @classmethod
    def of(cls, error: Exception) -> "Fault":
        advice = explain(error) if isinstance(error, ImportError) else None
        cause = advice or (str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}")
        disk_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
        return cls(cause, "".join(traceback.format_exception(error)), disk_full)


class Parent:
    """The child's end of the line."""

    def __init__(self, orders: SimpleQueue[Any], replies: IO[bytes]) -> None:
        self.receive = orders.get
        self._replies = replies

    def send(self, message: Any) -> None:
        _write(self._replies, message)


class Child:
    """Runs `target(parent, *arguments)`. Its messages arrive in `inbox` as (child, message), the last one a `Fault`."""

    def __init__(self, inbox: SimpleQueue[tuple["Child", Any]], target: Callable[..., None], *arguments: Any) -> None:
        search_path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        self._scratch = tempfile.mkdtemp(prefix="omniflow-")  # a killed Blender leaves its own temporary files
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import main; main({os.getpid()})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(search_path), "TMPDIR": self._scratch},
        )
        Thread(target=self._listen, args=(inbox,), daemon=True).start()
        self.send((target, arguments))

    def send(self, message: Any) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has died, and its Fault is on the way
            _write(self._process.stdin, message)

    def cpu_seconds(self) -> float:
        """Used so far, with the processes that it started."""
        seconds = 0.0
        for process in self._family():
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
        return seconds

    def stop(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        with suppress(subprocess.TimeoutExpired):  # stuck in the kernel, as on a dead network share
            self._process.wait(10)
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _family(self) -> list[psutil.Process]:
        if self._process.returncode is None:  # else the id may be another's by now
            with suppress(psutil.Error):
                process = psutil.Process(self._process.pid)
                return [process, *process.children(recursive=True)]
        return []

    def _listen(self, inbox: SimpleQueue[tuple["Child", Any]]) -> None:
        assert self._process.stdout and self._process.stderr
        printed: deque[bytes] = deque(maxlen=60)
        reader = Thread(target=printed.extend, args=(self._process.stderr,), daemon=True)
        reader.start()
        with self._process.stdout as replies:
            for message in _read(replies):
                inbox.put((self, message))
        code = self._process.wait()
        reader.join(2)
        inbox.put((self, Fault(_describe_exit(code), b"".join(printed.copy()).decode(errors="replace"))))


def _describe_exit(code: int) -> str:
    if code >= 0:
        return f"the process ended with status {code}"
    hint = ", perhaps for lack of memory: try fewer --workers" if code == -signal.SIGKILL else ""
    return f"the process died of signal {-code} ({signal.strsignal(-code)}){hint}"


def _write(stream: IO[bytes], message: Any) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _read(stream: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):  # the other side ended, perhaps in mid-message
        while True:
            yield pickle.load(stream)


def main(parent_id: int) -> None:
    """The child's entry point."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent deals with it
    faulthandler.enable()
    if sys.platform == "linux":  # the kernel ends even a process that is stopped, or stuck in native code
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent_id:
            return
    incoming, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    orders: SimpleQueue[Any] = SimpleQueue()
    parent = Parent(orders, replies)
    try:
        target, arguments = pickle.load(incoming)
        Thread(target=_take_orders, args=(incoming, orders), daemon=True).start()
        target(parent, *arguments)
    except Exception as error:
        parent.send(Fault.of(error))
    os._exit(0)  # Blender's own shutdown is slow


def _take_orders(incoming: IO[bytes], orders: SimpleQueue[Any]) -> None:
    for order in _read(incoming):
        orders.put(order)
    os._exit(1)  # the parent is gone
