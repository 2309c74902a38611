"""torchvision's Keypoint R-CNN as a detector."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torchvision.models.detection import KeypointRCNN_ResNet50_FPN_Weights, keypointrcnn_resnet50_fpn

from omniflow.camera.upright import UprightCamera
from omniflow.conventions import Device
from omniflow.errors import InputError
from omniflow.learn.devices import torch_device
from omniflow.learn.predict.views import VIEW_SIDE
from omniflow.learn.torch_files import download_tensors, read_tensors

_WEIGHTS = KeypointRCNN_ResNet50_FPN_Weights.COCO_V1
_SURE = 0.8  # of a person
_PROPOSALS, _MOST_IN_VIEW = 150, 20


class KeypointRcnn:
    def __init__(self, file: Path | None, device: Device) -> None:
        """With the weights in `file`, or else torchvision's from COCO, which are downloaded once."""
        self._device = torch_device(device)
        tensors = read_tensors(file) if file else download_tensors(_WEIGHTS, "--detector FILE, or use --keypoints")
        network = keypointrcnn_resnet50_fpn(
            weights=None,
            weights_backbone=None,
            min_size=VIEW_SIDE,
            max_size=VIEW_SIDE,
            rpn_post_nms_top_n_test=_PROPOSALS,
            box_score_thresh=_SURE,
            box_detections_per_img=_MOST_IN_VIEW,
        )
        try:
            network.load_state_dict(tensors)
        except (RuntimeError, TypeError, AttributeError):
            raise InputError(f"{file}: not the weights of torchvision's keypointrcnn_resnet50_fpn") from None
        for layer in network.modules():
            # The COCO weights come from frozen layers, which count no batches and were trained with no epsilon.
            if isinstance(layer, torch.nn.BatchNorm2d) and "backbone.body.bn1.num_batches_tracked" not in tensors:
                layer.eps = 1e-30
        self._network = network.eval().to(self._device)

    @torch.inference_mode()
    def __call__(self, pictures: Sequence[np.ndarray], views: Sequence[UprightCamera]) -> list[np.ndarray]:
        inputs = [torch.from_numpy(rgb).to(self._device).permute(2, 0, 1) / 255 for rgb in pictures]
        return [_people(found) for found in self._network(inputs)]


def _people(found: dict[str, torch.Tensor]) -> np.ndarray:
    logits = found["keypoints_scores"]
    weights = logits.sigmoid() * (logits > 0) * found["scores"][:, None]
    places = found["keypoints"][..., :2] - 0.5  # torchvision's pixel centres lie at halves
    return torch.cat([places, weights[..., None]], dim=2).cpu().numpy()
