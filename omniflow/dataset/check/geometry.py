"""Tests a clip's labels against one another and against its pictures, whatever the checksums say."""

from collections import defaultdict
from collections.abc import Iterator

from omniflow.dataset.check.flow import flow_votes, joint_votes
from omniflow.dataset.check.movers import Movers
from omniflow.dataset.check.pictures import Picture, picture_votes
from omniflow.dataset.check.still import keypoint_faults, mover_faults, room_faults, skeleton_votes
from omniflow.dataset.check.votes import Vote, pooled
from omniflow.dataset.reader import Clip


def geometry_faults(clip: Clip) -> Iterator[tuple[int | None, str]]:
    """Each fault with its frame, or with None where it is the whole clip's. Every stored value is decoded."""
    yield from ((None, fault) for fault in room_faults(clip.store))
    if "keypoints" in clip.modalities:
        yield from keypoint_faults(clip.store)
    if not clip.header.has_movers:
        for frame in clip:
            frame.rgb, frame.sharp_rgb  # noqa: B018 (decoding them is the test)
            if frame.flow_forward is not None and frame.flow_forward[~clip.camera.valid].any():
                yield frame.index, "flow is not 0 outside the circle"
        return

    votes: dict[str, dict[int, Vote]] = defaultdict(dict)
    for number, finding in findings(clip):
        if isinstance(finding, Vote):
            votes[finding.fault][number] = finding
        else:
            yield number, finding
    for fault, cast in votes.items():
        failed = [number for number, vote in cast.items() if vote.fails]
        yield from ((number, fault) for number in failed)
        if not failed and pooled(list(cast.values())).fails:
            yield None, fault


def findings(clip: Clip) -> Iterator[tuple[int, str | Vote]]:
    store, camera = clip.store, clip.camera
    arrays = store.keypoint_arrays if "keypoints" in clip.modalities else {}
    has_joints = "keypoints_3d" in arrays and len(arrays["frames"]) == len(clip)
    joints = [arrays["keypoints"], arrays["keypoints_3d"]] if has_joints else []
    before, picture_before = None, None
    for number, frame in enumerate(clip):
        movers = Movers(store, number)
        rgb = frame.rgb
        picture = None if rgb is None else Picture(rgb if frame.sharp_rgb is None else frame.sharp_rgb, camera.valid)
        here: list[str | Vote] = [*mover_faults(store, number, movers)]
        onward: list[Vote] = []
        if joints:
            here += skeleton_votes(camera, movers, *(array[number] for array in joints))
        if before and movers.flow:
            here += flow_votes(camera, movers, before, "backward")
            onward += flow_votes(camera, before, movers, "forward")
            if joints:
                onward += joint_votes(camera, before, movers, *(array[number - 1 : number + 1] for array in joints))
        if before and picture and picture_before:
            onward += picture_votes(picture_before, picture, before, movers)
        yield from ((number - 1, vote) for vote in onward)
        yield from ((number, finding) for finding in here)
        before, picture_before = movers, picture
