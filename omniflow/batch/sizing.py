"""How many workers a machine can hold."""

from omniflow.config.generate import Config

GB = 10**9


def worker_memory(config: Config) -> float:
    """An upper bound in bytes, for one worker or one GPU's Blender."""
    base, at_2048 = (1.0, 4.0) if "rgb" in config.modalities else (0.5, 1.5)
    return GB * (base + (at_2048 - base) * (config.size / 2048) ** 2)


def worker_count(config: Config, cores: int, memory: float, gpus: int) -> int:
    if config.workers:
        return config.workers
    return max(1, min(cores, int(memory // worker_memory(config))) - gpus)


def share_cores(allowed: list[int], workers: int) -> list[list[int]]:
    """Each worker's own cores. They are empty, which means any, where there are too few to go round."""
    return [allowed[worker::workers] if len(allowed) >= workers else [] for worker in range(workers)]
