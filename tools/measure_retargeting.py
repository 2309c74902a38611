"""Measure retargeting over every CMU span in a folder, on short, tall, thin and heavy dressed bodies.

    python tools/measure_retargeting.py FOLDER

Contacts are found here, from the source's joints, and not taken from the retargeter. The avatar is measured on all
of its skinned vertices.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np

from omniflow.config.avatars import AvatarSettings
from omniflow.config.mocap import MocapSettings
from omniflow.geometry.mover import skinning_matrix
from omniflow.motion.catalogue import read_catalogue
from omniflow.motion.library import perform_span
from omniflow.motion.performance import Performance
from omniflow.motion.playback import Recording
from omniflow.motion.poses import ARMS, LEGS
from omniflow.motion.retarget import Rig, retarget
from omniflow.motion.rig import TRUNK_BONES
from omniflow.motion.rotations import dot, length, rotate, runs, unit, velocity
from omniflow.people.avatar import Avatar, make_avatar
from omniflow.people.bodies import body_model
from omniflow.people.physique import draw_physique
from omniflow.seeding import stream

FPS = 24
# Left out of the contact figures: a fall onto a high mat, wrong root tracks, overbent knees and pops.
DAMAGED = {"90_17", "114_02", "139_16", "139_17", "139_18", "140_01", "140_02"}
DAMAGED |= {"69_70", "69_75", "111_18", "80_19", "80_50", "36_02"}
CONTACT_SPEED, CONTACT_HEIGHT, CONTACT_SECONDS = 0.15, 0.05, 0.2


def bodies() -> dict[str, Avatar]:
    def draw(height: float, builds: tuple[float, float]) -> Avatar:
        settings = AvatarSettings.model_validate({"heights": (height, height), "bottoms": "trousers"})
        seed = next(n for n in count() if builds[0] <= draw_physique(settings, stream(n), False).build <= builds[1])
        return make_avatar(settings, stream(seed))

    return {
        "short": draw(1.5, (-0.2, 0.2)),
        "tall": draw(1.95, (-0.2, 0.2)),
        "thin": draw(1.7, (-1, -0.9)),
        "heavy": draw(1.72, (1.4, 1.6)),
    }


def degrees(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.degrees(np.arccos(dot(unit(a), unit(b)).clip(-1, 1)))


def lasting(flags: np.ndarray) -> list[slice]:
    return [run for run in runs(flags) if run.stop - run.start >= CONTACT_SECONDS * FPS]


def measure(performance: Performance, rig: Rig, points: np.ndarray, weights: np.ndarray) -> Iterator[tuple[str, float]]:
    """Angles in degrees for each bone and frame, and distances in centimetres for each contact."""
    transforms = retarget(performance, rig, points, weights)
    turns = transforms[..., :3, :3]
    joints = (rotate(turns, rig.rest) + transforms[..., :3, 3])[:, rig.limb_bones]
    skin = skinning_matrix(points, weights)
    heights = (skin @ transforms[:, :, 2].reshape(len(transforms), -1).T).T
    source, spine = performance.poses.joints, performance.poses.spine

    bones = np.diff(source[:, :, :3], axis=2)
    errors = degrees(np.diff(joints[:, :, :3], axis=2), bones)
    yield from (("arm direction", error) for error in errors[:, ARMS].ravel())
    yield from (("leg direction", error) for error in errors[:, LEGS].ravel())
    # A twisted limb bends about another axis than the one that its flesh was built to bend about.
    hinges = rotate(turns[:, rig.limb_bones[:, 0]], rig.limb_frames[:, 0, :, 1] * np.array([[-1], [-1], [1], [1]]))
    bent = degrees(bones[:, :, 0], bones[:, :, 1]) > 30
    yield from (("twist", error) for error in degrees(hinges, np.cross(bones[:, :, 0], bones[:, :, 1]))[bent])
    if performance.record.source in DAMAGED:
        return

    feet = source[:, LEGS, 2:]  # ankle and ball
    down = np.minimum(feet[:, :, 0, 2] - 0.075, feet[:, :, 1, 2]) < CONTACT_HEIGHT
    speeds = length(velocity(feet, FPS))
    planted, touching = down & (speeds.max(axis=2) < CONTACT_SPEED), down & (speeds.min(axis=2) < 2 * CONTACT_SPEED)
    for side in range(2):
        own = weights[:, rig.limb_bones[2 + side, 2:]].sum(axis=1) > 0.5
        for run in lasting(planted[:, side]):
            track = joints[run, 2 + side, 2:, :2]
            yield "foot slide", 100 * length(track - track[0]).max()
            yield "sole height", 100 * np.abs(heights[run][:, own].min(axis=1)).max()
        soles = np.stack([(skin[own] @ transforms[:, :, axis].reshape(len(transforms), -1).T).T for axis in (0, 1)], -1)
        for run in lasting(touching[:, side]):  # with heel strike, toe-off and pivots: follow what is lowest
            lows = heights[run][:, own]
            on_floor = (lows < lows.min(axis=1, keepdims=True) + 0.003)[:-1, :, None]
            slips = (np.diff(soles[run], axis=0) * on_floor).sum(axis=1) / on_floor.sum(axis=1)
            yield "rolling sole slip", 100 * length(np.cumsum(slips, axis=0)).max()
            yield "rolling sole height", 100 * np.abs(lows.min(axis=1)).max()
    trunk = weights[:, rig.bones(*TRUNK_BONES[:4], "LHipJoint", "RHipJoint")].sum(axis=1) > 0.5
    level = np.abs(unit(spine[:, 1] - spine[:, 0])[:, 2]) < 0.35
    lying = (
        level
        & ~performance.supported
        & (spine[:, 0, 2] < 0.3)
        & (length(velocity(spine, FPS)).max(axis=1) < CONTACT_SPEED)
    )
    if "144" not in performance.record.source:  # planks: level and low, but held up
        yield from (("lying trunk height", 100 * abs(low)) for low in heights[lying][:, trunk].min(axis=1, initial=9))
    yield "deepest point", 100 * max(-heights.min(), 0)


def measure_folder(folder: Path) -> dict[str, dict[str, list[float]]]:
    """By body, then by measure."""
    settings, model, avatars = MocapSettings(proxies=True), body_model(), bodies()
    results: dict[str, dict[str, list[float]]] = {body: defaultdict(list) for body in avatars}
    for span in read_catalogue():
        for path in list(folder.glob(f"{span.trial}.*"))[:1]:
            performance = perform_span(Recording.read(path, settings), span, FPS)
            for body, avatar in avatars.items():
                rig = Rig(model.bones, model.parents, avatar.body.joints)
                for name, value in measure(performance, rig, avatar.mesh.vertices, avatar.weights):
                    results[body][name].append(value)
    return results


if __name__ == "__main__":
    print(f"{'':27}{'count':>8}{'median':>8}{'95%':>8}{'largest':>8}")
    for body, measures in measure_folder(Path(sys.argv[1])).items():
        for name, values in sorted(measures.items()):
            print(f"{body:7}{name:20}{len(values):8}", *(f"{x:7.2f}" for x in np.quantile(values, [0.5, 0.95, 1])))
