"""Choosing where Cycles runs, and one Blender process for each GPU that many workers share.

More processes on one GPU render no faster, while labels, shadows and encoding need every CPU core.
"""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from omniflow.batch.child import Child, Fault, Parent
from omniflow.config.generate import Config
from omniflow.errors import InputError

_BLENDER_START_SECONDS = 600


def choose_gpus(config: Config) -> list[str]:
    """The GPUs to render on; none means the CPU. This also proves that Blender starts, without importing it here."""
    if "rgb" not in config.modalities:
        return []
    inbox: SimpleQueue[tuple[Child, Any]] = SimpleQueue()
    child = Child(inbox, _send_gpus, config.device != "cpu")
    try:
        _, found = inbox.get(timeout=_BLENDER_START_SECONDS)
    except Empty:
        found = Fault(f"no answer in {_BLENDER_START_SECONDS} s")
    finally:
        child.stop()
    if isinstance(found, Fault):
        raise InputError(f"Blender cannot start: {found.cause}")
    if config.device == "gpu" and not found:
        raise InputError("--device gpu: Blender finds no GPU (OptiX, CUDA, HIP, Metal or oneAPI). Use --device cpu.")
    if found:
        print("At a GPU's first use its driver may compile Blender's kernels, which takes minutes.", file=sys.stderr)
    return found


def new_tracer(device: str, threads: int) -> Any:
    from omniflow.render.cycles import CyclesTracer

    return CyclesTracer(device, threads)


def _send_gpus(parent: Parent, wanted: bool) -> None:
    from omniflow.render.cycles import list_gpus

    parent.send(list(list_gpus()) if wanted else [])


def serve_tracer(parent: Parent, address: str, key: bytes, make_tracer: Callable[[], Any], workers: int) -> None:
    """Answer the calls of all proxies in their order of arrival, on the main thread as Blender requires."""
    tracer = make_tracer()
    tracer.plate = lru_cache(workers)(tracer.plate)  # workers that share a room ask for the same one
    calls: SimpleQueue[tuple[Any, SimpleQueue[Any]]] = SimpleQueue()
    Thread(target=_accept, args=(Listener(address, backlog=128, authkey=key), calls), daemon=True).start()
    tracer.warm_up()
    parent.send("ready")
    while True:
        (method, arguments, keywords), answers = calls.get()
        answers.put(getattr(tracer, method)(*arguments, **keywords))


def _accept(listener: Listener, calls: SimpleQueue[Any]) -> None:
    while True:
        with suppress(OSError, EOFError, AuthenticationError):
            Thread(target=_relay, args=(listener.accept(), calls), daemon=True).start()


def _relay(connection: Connection, calls: SimpleQueue[Any]) -> None:
    """One thread for each worker, so that a stuck worker holds up nobody else."""
    answers: SimpleQueue[Any] = SimpleQueue()
    with connection, suppress(OSError, EOFError):
        while True:
            calls.put((connection.recv(), answers))
            connection.send(answers.get())


class TracerProxy:
    """Stands in for the tracer that `serve_tracer` holds."""

    def __init__(self, device: str, address: str, key: bytes) -> None:
        self.device = device
        while True:
            with suppress(FileNotFoundError, ConnectionRefusedError):  # Blender is still starting
                self._connection = Client(address, authkey=key)
                return
            time.sleep(0.2)

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)

    def _call(self, method: str, /, *arguments: Any, **keywords: Any) -> Any:
        try:
            self._connection.send((method, arguments, keywords))
            return self._connection.recv()
        except (OSError, EOFError):
            time.sleep(10)  # the pool is about to end this worker, and knows the real cause
            raise
