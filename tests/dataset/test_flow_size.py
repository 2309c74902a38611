"""Real bodies, as near to the lens as people come."""

from dataclasses import replace

import numpy as np
import pytest

from omniflow import Dataset
from omniflow.config.generate import Config
from omniflow.dataset.check.whole_set import find_faults
from omniflow.dataset.layout import clip_folder
from omniflow.dataset.manifest import write_manifest
from omniflow.dataset.writer import ClipWriter
from omniflow.labels.backdrop import view_room
from omniflow.labels.frames import label_frames
from omniflow.records import Backdrop
from omniflow.scene.plan import Planner


def seen_from(scene, mount, distance):
    joints, pose = scene.actors[0].keypoints(4), scene.site.camera.pose.copy()
    ahead = np.cross(joints[11] - joints[12], [0, 0, 1])
    ahead /= np.linalg.norm(ahead)
    if mount == "ceiling":
        pose[:3, 3] = joints[:5].mean(axis=0) + 0.2 * ahead + np.array([0, 0, distance])
    else:
        pose[:3, :3] = np.transpose([np.cross([0, 0, 1], ahead), [0, 0, -1], -ahead])
        pose[:3, 3] = joints[5:13].mean(axis=0) + distance * ahead
    return replace(scene, site=replace(scene.site, camera=scene.site.camera.posed(pose)))


@pytest.mark.parametrize("mount", ["ceiling", "wall"])
def test_flow_takes_under_two_per_cent_of_flo_and_the_clip_passes_check(tmp_path, mount):
    config = Config(size=512, frames=8, actions=("walk",), modalities=("flow", "mask", "depth", "keypoints"))
    planned, no_room = Planner(config).scene(0), Backdrop(np.zeros((512, 512)), np.zeros((512, 512)))
    for distance in np.geomspace(0.9, 0.15, 16):
        scene = seen_from(planned, mount, distance)
        if np.mean([np.sum(labels.instances == 1) for labels in label_frames(scene, no_room, False)]) > 0.08 * 512**2:
            break
    backdrop, folder = view_room(scene.site).backdrop, clip_folder(tmp_path, 0)
    write_manifest(tmp_path, {"clips": 1})
    writer = ClipWriter(folder, scene.record, scene.site.camera, backdrop, config.modalities, config.storage)
    for labels in label_frames(scene, backdrop, flow=True):
        writer.add(labels)
    writer.close()

    clip = Dataset(tmp_path)[0]
    covered = np.mean([frame.instances == 1 for frame in clip])
    stored = sum(path.stat().st_size for name in ("flow_*", "occluded_*", "pixels.zip") for path in folder.glob(name))
    share = stored / (2 * (len(clip) - 1) * 512**2 * 8)
    print(f"{mount}: a person on {covered:.1%} of the pixels takes {share:.2%} of .flo")
    assert covered > 0.07
    assert share < 0.02
    assert list(find_faults(Dataset(tmp_path))) == []
