"""Making the clips that a set still lacks."""

from contextlib import closing
from typing import Any

from rich.filesize import decimal

from omniflow.batch.devices import choose_gpus
from omniflow.batch.disk import DiskBudget
from omniflow.batch.dispatch import Dispatcher
from omniflow.batch.forecast import START_SECONDS, Forecast
from omniflow.batch.jobs import shard_clips
from omniflow.batch.local_pool import LocalPool
from omniflow.batch.pool import Pool
from omniflow.batch.progress import Progress, duration
from omniflow.batch.set_folder import claim, refuse_other_contents, sweep
from omniflow.batch.worker import MakerFactory
from omniflow.config.generate import Config
from omniflow.dataset.layout import finished_clips


def make_missing_clips(config: Config, identity: dict[str, Any], new_maker: MakerFactory) -> dict[int, str]:
    refuse_other_contents(config.out, identity)
    clips = sorted(set(shard_clips(config)).difference(finished_clips(config.out)))
    failures = _work(config, identity, new_maker, clips) if clips else {}
    claim(config.out, identity, config.clips)  # again: a run beside this one may have planned fewer clips
    sweep(config.out)
    return failures


def _work(config: Config, identity: dict[str, Any], new_maker: MakerFactory, clips: list[int]) -> dict[int, str]:
    forecast = Forecast.of(config)
    disk = DiskBudget(config.out, forecast.clip_bytes)
    disk.require(len(clips))
    with closing(_open_pool(config, new_maker, len(clips))) as pool:
        claim(config.out, identity, config.clips)
        with closing(Progress(config, clips, forecast)) as progress:
            progress.say(
                f"Making {len(clips):,} clip{'s' * (len(clips) > 1)} at {config.size} px with {pool.description}. "
                f"Expect roughly {duration(START_SECONDS + progress.seconds_left(pool.cores))} and "
                f"{decimal(disk.needed(len(clips)))} of disk ({decimal(disk.free())} free)."
            )
            failures = Dispatcher(config, clips, pool, progress, disk).run()
            progress.say(f"Made {len(clips) - len(failures):,} in {duration(progress.elapsed())}.")
    return failures


def _open_pool(config: Config, new_maker: MakerFactory, clips: int) -> Pool:
    if config.ray is None:
        return LocalPool(config, new_maker, clips, choose_gpus(config))
    from omniflow.batch.ray_pool import RayPool

    return RayPool(config, new_maker, clips)
