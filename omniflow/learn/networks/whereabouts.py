"""Where a subject is in each frame, from the best clue that it holds."""

import cv2
import numpy as np

from omniflow.learn.subject import Subject

_MOTION_FRAMES = 8


def outline(subject: Subject) -> tuple[np.ndarray, np.ndarray]:
    """The (F,) positions at which the person is found, and (F, K, 2) pixels that span them there. F may be 0."""
    if subject.keypoints is not None:
        joints, found = subject.keypoints[..., :2], subject.keypoints[..., 2] > 0
        frames = np.flatnonzero(found.sum(axis=1) >= 2)
        if len(frames) or subject.film is None:
            stand_in = joints[frames, found[frames].argmax(axis=1)]
            return frames, np.where(found[frames, :, None], joints[frames], stand_in[:, None])
    if subject.boxes is not None:
        frames = np.flatnonzero(subject.boxes[:, 2] > 0)
        return frames, _side_middles(subject.boxes[frames])
    return np.array([0]), _side_middles(_moving_box(subject)[None])


def _side_middles(boxes: np.ndarray) -> np.ndarray:
    """Corners would overstate a person who lies along the diagonal, once the crop is turned."""
    return boxes[:, None, :2] + boxes[:, None, 2:] * np.array([[0.5, 0], [0.5, 1], [0, 0.5], [1, 0.5]])


def _moving_box(subject: Subject) -> np.ndarray:
    """The largest patch that changes during the clip, or else the whole picture."""
    whole = np.array([0.0, 0, subject.camera.width, subject.camera.height])
    frames = [subject.pictures(int(at)) for at in np.linspace(0, len(subject) - 1, _MOTION_FRAMES)]
    if pictures := [frame.rgb for frame in frames if frame.rgb is not None]:
        change = np.ptp(pictures, axis=0).max(axis=-1) / 30
    elif flows := [frame.flow_forward for frame in frames if frame.flow_forward is not None]:
        change = np.abs(flows).max(axis=(0, -1)) / 0.1
    else:
        return whole
    reach = max(3, int(whole.max() / 50))
    moving = cv2.blur((change > 1).astype(np.float32), (reach, reach)) > 0.3
    patches = cv2.connectedComponentsWithStats(moving.astype(np.uint8))[2][1:]
    return patches[patches[:, 4].argmax(), :4].astype(float) if len(patches) else whole
