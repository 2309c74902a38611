"""Measure speed, picture quality and memory. See docs/speed.md."""

import argparse
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

from benchmark_workers import worker_scaling
from benchmarks import gpu, memory, picture_quality, speed

from omniflow.config.generate import Config
from omniflow.machine import usable_cores
from omniflow.people.bodies import prepare_bodies

Row = dict[str, Any]
Job = tuple[Callable[..., Iterable[Row]], Config]
PARTS = ("quality", "render", "labels", "memory", "workers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default), gpu, commands")
    parser.add_argument("--gpu-clips", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--lighting", nargs="+", default=list(picture_quality.CASES)[:3], choices=picture_quality.CASES)
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS
    if unknown := set(parts) - {*PARTS, "gpu", "commands"}:
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    sized = partial(Config, seed=arguments.seed)
    jobs: dict[str, list[Job]] = {
        "quality": [(partial(picture_quality.measure, lighting=name), sized(size=512)) for name in arguments.lighting],
        "render": [
            (partial(speed.measure_rendering, rooms=1, qualities=("standard",)), sized(size=1024)),
            (partial(speed.measure_rendering, rooms=2, qualities=("standard", "draft")), sized(size=512)),
        ],
        "labels": [(partial(speed.measure_labels, rooms=2), sized(size=1024))],
        "memory": [(memory.measure, sized(size=2048, frames=8))],
    }
    prepare_bodies()
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"))
    # A process for each job: CPU time and peak memory are the job's own, and this one never imports bpy.
    with ProcessPoolExecutor(usable_cores(), get_context("spawn"), max_tasks_per_child=1) as pool:
        futures = {part: [pool.submit(_run, *job) for job in jobs[part]] for part in parts if part in jobs}
        for part, of_part in futures.items():
            _print_table(part, (row for future in of_part for row in future.result()))
    if "workers" in parts:
        flags = ["--size", "192", "--frames", "24", "--quality", "draft", "--seed", str(arguments.seed)]
        _print_table("workers", [worker_scaling(flags, clips=48)])
    if "commands" in parts:
        from benchmarks import commands  # with torch, which would count in the workers' memory

        _print_table("commands without data", commands.without_data())
        _print_table("commands on pictures", commands.on_pictures(arguments.seed))
        _print_table("commands on keypoints (s)", commands.on_keypoints())
    if "gpu" in parts:
        _print_table("gpu", gpu.measure(["--size", "2048", "--seed", str(arguments.seed)], arguments.gpu_clips))


def _run(measure: Callable[..., Iterable[Row]], config: Config) -> list[Row]:
    from omniflow.render.cycles import CyclesTracer

    return list(measure(config, CyclesTracer("cpu", threads=1)))


def _print_table(title: str, rows: Iterable[Row]) -> None:
    for number, row in enumerate(rows):
        if not number:
            print(f"\n## {title}\n\n| {' | '.join(row)} |\n{'|---' * len(row)}|")
        cells = (f"{value:.4g}" if isinstance(value, float) else str(value) for value in row.values())
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
