"""Things that slide over the floor: what is pushed or pulled, and the rug that takes a person's feet away."""

import numpy as np

from omniflow.motion.rotations import Z, bridged, ramp, unit
from omniflow.people.props import models
from omniflow.people.props.figure import LEVEL, PALM, Figure, Staging, ahead, rigid, solid


def load(figure: Figure, rng: np.random.Generator) -> Staging:
    """A box if the hands lead the rest of the body; otherwise a cart, whose handle reaches back to them."""
    record, frames = figure.performance.record, np.arange(figure.frames)
    fists, acting = figure.fists, (frames >= record.start) & (frames <= record.end)
    levels = fists[..., 2].mean(1)
    held = acting & (np.abs(levels - np.percentile(levels[acting], 50, method="nearest")) < 0.15)
    fists = bridged(fists, held)  # it stands still when the hands let go
    direction = unit(((fists.mean(1) - figure.pelvis)[held] * LEVEL).mean(0) + 0.1 * figure.facing("Hips").mean(0))
    turn = ahead(direction)
    x, y, z = (fists @ turn).T
    height, width = max(float(np.median(z)), 0.3), float(np.clip(np.median(np.ptp(x, axis=0)) + 0.18, 0.45, 0.8))
    track = np.c_[figure.smoothed(x.mean(0), 0.6), figure.smoothed(y.mean(0), 0.08), np.zeros(figure.frames)]

    surface, places = figure.surface()
    body = surface[:, np.abs(places[:, 0]) < 0.3] @ turn - track[:, None]
    in_line = np.abs(body[..., 0]) < width / 2 + 0.02

    def lead(below: float) -> float:
        """How far the body gets past the hands, under some height."""
        return float(-body[in_line & (body[..., 2] < below), 1].min(initial=1))

    # Palms push a box's side; fists hook its top edge.
    box_height, fingers = (height + 0.12, 0.045) if record.action == "push_object" else (height - 0.01, -0.01)
    if height > 1.3 or (lead(box_height) < fingers and rng.random() < 0.5):
        track[:, 1] -= max(lead(box_height) - fingers, 0)
        category, mesh = "box", models.carton((width, rng.uniform(0.42, 0.6), box_height), rng)
        poses, palm = rigid(turn, (track - (0, fingers, 0)) @ turn.T), direction
    else:
        category, mesh = "cart", models.cart(height, width, max(lead(max(height, 0.6)) + 0.02, 0.06), rng)
        poses, palm = rigid(turn, track @ turn.T), -Z
    for side in (0, 1):
        figure.turn_hand(side, PALM, np.tile(palm, (figure.frames, 1)))
        across = np.clip((figure.fists[:, side] @ turn)[:, 0] - track[:, 0], 0.05 - width / 2, width / 2 - 0.05)
        figure.reach(side, (track + np.outer(across, (1, 0, 0)) + height * Z) @ turn.T, within=0.18)
    return Staging((solid(category, mesh, poses, figure.frames),))


def rug(figure: Figure, rng: np.random.Generator) -> Staging:
    """It lies under the feet, and shoots away with them."""
    pelvis, fps = figure.pelvis, figure.performance.fps
    feet = (figure.joint("LeftFoot") + figure.joint("RightFoot")) / 2 * LEVEL
    if pelvis[0, 2] < 0.6:  # the clip begins too late to show it
        return Staging()
    falling = np.flatnonzero(pelvis[:, 2] < 0.85 * pelvis[0, 2])
    slip = max(falling[0] - round(0.3 * fps), 0) if len(falling) else figure.frames - 1
    direction = figure.facing("Hips")[slip]
    travel = rng.uniform(0.7, 1) * ramp((np.arange(figure.frames) - slip) / fps, 0, 0.55)
    poses = rigid(ahead(direction), feet[slip] + np.outer(travel + 0.1, direction))
    return Staging((solid("rug", models.rug(rng), poses, figure.frames),))
