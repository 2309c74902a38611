"""RAFT's weights: our files, torchvision's and the original authors'. No file can run code."""

import hashlib
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torchvision.models import optical_flow

from omniflow.dataset.files import replace_file
from omniflow.errors import InputError
from omniflow.learn.flow.network import add_polisher, add_upsampler, swap_norms
from omniflow.learn.flow.options import Model
from omniflow.learn.torch_files import download_tensors, read_tensors

FORMAT, VERSION = "omniflow-raft", 1
_MOST_BYTES = 2**29  # RAFT-large with its optimizer takes 64 MB
_BUILDERS = {"small": optical_flow.raft_small, "large": optical_flow.raft_large}
# Not torchvision's DEFAULT, which for the large network has also seen Sintel and KITTI.
_CHAIRS_AND_THINGS = {"small": optical_flow.Raft_Small_Weights.C_T_V2, "large": optical_flow.Raft_Large_Weights.C_T_V2}
_TO_TORCHVISION = (
    (r"^module\.", ""),
    (r"^([fc]net)\.conv1\.", r"\1.convnormrelu.0."),
    (r"^([fc]net)\.norm1\.", r"\1.convnormrelu.1."),
    (r"^([fc]net)\.conv2\.", r"\1.conv."),
    (r"^([fc]net\.layer\d\.\d)\.conv(\d)\.", r"\1.convnormrelu\2.0."),
    (r"^(cnet\.layer\d\.\d)\.norm3\.", r"\1.downsample.1."),  # one layer under two names
    (r"^(cnet\.layer\d\.\d)\.norm(\d)\.", r"\1.convnormrelu\2.1."),
    (r"^fnet\.", "feature_encoder."),
    (r"^cnet\.", "context_encoder."),
    (r"\.encoder\.convc(\d)\.", r".motion_encoder.convcorr\1.0."),
    (r"\.encoder\.convf(\d)\.", r".motion_encoder.convflow\1.0."),
    (r"\.encoder\.conv\.", ".motion_encoder.conv.0."),
    (r"\.gru\.conv([zrq])\.", r".recurrent_block.convgru1.conv\1."),
    (r"\.gru\.conv([zrq])(\d)\.", r".recurrent_block.convgru\2.conv\1."),
    (r"^update_block\.mask\.0\.", "mask_predictor.convrelu.0."),
    (r"^update_block\.mask\.2\.", "mask_predictor.conv."),
)


@dataclass(frozen=True, eq=False)
class Weights:
    model: Model
    network: optical_flow.RAFT  # in evaluation mode, which also keeps batch norm frozen in training
    source: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(each.numpy().tobytes() for each in _tensors(self.network).values())).hexdigest()


def load_weights(file: Path | None, model: Model | None = None) -> Weights:
    """A file's, or else torchvision's from FlyingChairs and FlyingThings3D."""
    if file is None:
        return _built(download_tensors(_CHAIRS_AND_THINGS[model or "small"], "--weights FILE"), "Chairs+Things")
    content = read_file(file)
    try:
        weights = _built(stored_tensors(content) if "format" in content else content, file.name)
    except (KeyError, TypeError, AttributeError, RuntimeError):
        raise InputError(f"{file}: not the weights of RAFT, small or large") from None
    if model not in (None, weights.model):
        raise InputError(f"{file}: holds RAFT-{weights.model}, but --model asks for {model}")
    if not all(each.isfinite().all() for each in weights.network.parameters()):
        raise InputError(f"{file}: some weights are not finite")
    return weights


def read_file(file: Path) -> dict[str, Any]:
    if file.stat().st_size > _MOST_BYTES:
        raise InputError(f"{file}: larger than {_MOST_BYTES >> 20} MB, so not the weights of RAFT")
    content = read_tensors(file)
    if not isinstance(content, dict) or content.get("format", FORMAT) != FORMAT:
        raise InputError(f"{file}: not the weights of RAFT, small or large")
    if "format" in content and content.get("version") != VERSION:
        raise InputError(f"{file}: format version {content.get('version')!r:.20}; this OmniFlow reads {VERSION}")
    return content


def write_file(file: Path, weights: Weights, **more: Any) -> None:
    tensors = _tensors(weights.network)
    polisher = {name: tensors.pop(name) for name in list(tensors) if name.startswith("polisher.")}
    content = {"format": FORMAT, "version": VERSION, "model": weights.model, "weights": tensors, "polisher": polisher}
    torch.save(content | more, buffer := io.BytesIO())
    replace_file(file, buffer.getvalue())


def stored_tensors(content: dict[str, Any]) -> dict[str, Tensor]:
    """The polisher's lie apart, so that torchvision's RAFT can load the others."""
    return content["weights"] | content.get("polisher", {})


def _tensors(network: torch.nn.Module) -> dict[str, Tensor]:
    return {name: each.cpu().contiguous() for name, each in network.state_dict().items()}


def _built(tensors: dict[str, Tensor], source: str) -> Weights:
    tensors = {_torchvision_name(name): tensor for name, tensor in tensors.items()}
    model: Model = "large" if "update_block.recurrent_block.convgru2.convz.weight" in tensors else "small"
    network = _BUILDERS[model]()
    swap_norms(network)
    if model == "small" and "mask_predictor.conv.weight" in tensors:
        add_upsampler(network)
    if "polisher.answer.weight" in tensors:
        add_polisher(network)
    network.load_state_dict(tensors)
    return Weights(model, network.eval(), source)


def _torchvision_name(name: str) -> str:
    for pattern, replacement in _TO_TORCHVISION:
        name = re.sub(pattern, replacement, name)
    return name
