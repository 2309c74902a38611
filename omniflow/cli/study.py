"""`omniflow study`."""

import json
from pathlib import Path

from omniflow.cli.flags import Assignments, Switch
from omniflow.conventions import Device
from omniflow.errors import InputError


def study(
    *,
    out: Path,
    omnilab: Path | None = None,
    camera: Path | None = None,
    adapt_to: str | None = None,
    models: str | None = None,
    full: Switch = False,
    motion: list[str] | None = None,
    clips: int | None = None,
    epochs: int | None = None,
    device: Device = "auto",
    assignments: Assignments = None,
) -> None:
    """Make the study's data, train on it, and test on it and on real footage. The same command resumes.

    Parameters
    ----------
    out
        The folder for the data sets, the runs and the table.
    omnilab
        The OmniLab download, or your own footage, as `omniflow import omnilab` takes it.
    camera
        The footage's calibration, which the rendered data then shares.
    adapt_to
        Performers of the footage, such as anna,ben. TSN RGB is trained again with FDA to them, and they are not scored.
    models
        Presets, such as posec3d_cpu. Only the data that they need is made. Default: TSN on RGB, flow and both; PoseC3D.
    full
        The default models at full size, for a GPU.
    motion
        As for `omniflow generate`. Default: cmu and builtin.
    clips
        Clips in each set. Default: as in the presets study and study_keypoints.
    epochs
        Passes over the training clips.
    device
        Where the networks run.
    assignments
        KEY=VALUE changes a key of every network, and MODEL.KEY=VALUE of one model. Repeatable.
    """
    from omniflow.cli import imports
    from omniflow.cli.generate import generate
    from omniflow.dataset.layout import MANIFEST
    from omniflow.learn.compare import Sets, compare
    from omniflow.learn.members import read_members
    from omniflow.learn.recipes import with_epochs
    from omniflow.learn.tables import markdown

    if adapt_to and not omnilab:
        raise InputError("--adapt-to names performers of the footage, so it needs --omnilab")
    size, changes, real = "" if full else "_cpu", with_epochs(epochs, assignments), out / "omnilab"
    usual = [name + size for name in ("posec3d", "tsn_rgb", "tsn_flow", "tsn_fused")]
    members = read_members([name.strip() for name in models.split(",")] if models else usual, changes)
    if adapt_to:
        others = tuple(f"{member.name}." for member in members if member.name != f"tsn_rgb{size}")
        own = [each for each in changes if not each.startswith(others)]
        target = f"steps.Adapt.target={json.dumps(str(real), ensure_ascii=False)}"
        (adapted,) = read_members([f"tsn_rgb{size}"], [*own, target])
        members.append(adapted.model_copy(update={"name": f"{adapted.name}_fda"}))
    if omnilab and not (real / MANIFEST).exists():  # first, so that a fault in it shows before hours of rendering
        imports.omnilab(omnilab, out=real, camera=camera, val=adapt_to)

    needed = {"study_keypoints" if member.needs == ("keypoints",) else "study" for member in members}
    for preset in sorted(needed):
        generate(preset, out=str(out / preset), clips=clips, motion=motion, camera=str(camera) if camera else None)
    keypoints = out / "study_keypoints" if "study_keypoints" in needed else None
    sets = Sets(out / min(needed), keypoints, [real] if omnilab else [])
    comparison = compare(members, sets, out / "runs", device)
    print(markdown(comparison.rows), *comparison.notes, f"The runs and the table are in {out / 'runs'}", sep="\n")
