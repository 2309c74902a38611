"""`omniflow generate`."""

import sys
from typing import Annotated

from cyclopts import Parameter

from omniflow.cli.flags import Assignments


def generate(
    config: str | None = None,
    /,
    *,
    out: str | None = None,
    clips: int | None = None,
    frames: int | None = None,
    size: int | None = None,
    seed: int | None = None,
    actions: str | None = None,
    people: int | None = None,
    modalities: str | None = None,
    motion: list[str] | None = None,
    camera: str | None = None,
    mount: str | None = None,
    quality: str | None = None,
    engine: str | None = None,
    device: str | None = None,
    workers: int | None = None,
    shard: str | None = None,
    ray: str | None = None,
    save_blend: Annotated[bool | None, Parameter(negative=())] = None,
    assignments: Assignments = None,
) -> None:
    """Render a data set. The same command resumes it.

    Parameters
    ----------
    config
        A YAML file, or a preset that `omniflow presets` lists. Flags override it.
    out
        The set's folder. Default: out.
    clips
        How many clips. Raising it later adds clips and changes none.
    frames
        Frames in a clip.
    size
        The image's size in pixels.
    seed
        The same seed gives the same data.
    actions
        Such as walk,fall_on_face. Default: all that the motion sources hold.
    people
        People in a clip, 1 to 8.
    modalities
        Any of rgb,flow,mask,depth,keypoints. Only rgb starts Blender.
    motion
        builtin, cmu, or a BVH file or folder. Repeat the flag for several.
    camera
        A calibration file. Default: a 180° equidistant fisheye.
    mount
        ceiling, wall or free.
    quality
        draft, standard or high.
    engine
        layered, or full: whole frames, the slow reference.
    device
        auto, cpu or gpu.
    workers
        Worker processes. Default: as many as cores and memory allow.
    shard
        I/N: make only part I (from 0) of N parts, as in a Slurm array.
    ray
        The address of a Ray cluster to run on.
    save_blend
        Also save each clip's scene as a .blend file.
    assignments
        KEY=VALUE for any key of the config, such as storage.rgb=png. Repeat the flag for several.
    """
    flags = {key: value for key, value in locals().items() if value is not None}
    flags = {key: value for key, value in flags.items() if key not in ("config", "assignments")}
    from omniflow.config.load import load_config

    settings = load_config(config, flags, assignments or ())
    from omniflow.batch.run import make_set

    try:
        failures = make_set(settings)
    except KeyboardInterrupt:
        print("Stopped. Finished clips are kept, and the same command resumes.", file=sys.stderr)
        sys.exit(130)
    if failures:
        sys.exit(f"error: {len(failures)} of the clips failed, as shown above. The same command tries them again.")
