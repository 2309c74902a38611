"""One run of `omniflow generate`, from checking the input to the preview."""

from omniflow.batch.clip_maker import ClipMaker
from omniflow.batch.identity import identify
from omniflow.batch.missing_clips import make_missing_clips
from omniflow.config.generate import Config
from omniflow.dataset.layout import PREVIEW, finished_clips
from omniflow.people.bodies import prepare_bodies
from omniflow.scene.plan import check_plan
from omniflow.viewer.preview import write_preview


def make_set(config: Config) -> dict[int, str]:
    """Make the clips that `config.out` lacks. Returns those that failed, each with its cause."""
    prepare_bodies()
    check_plan(config)
    failures = make_missing_clips(config, identify(config), ClipMaker)
    finished = len(finished_clips(config.out))
    print(f"{config.out} holds {finished:,} of {max(finished, config.clips):,} clips.")
    if finished:
        write_preview(config.out)
        print(f"Preview: {config.out / PREVIEW}")
    return failures
