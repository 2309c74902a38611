import re
from urllib.error import URLError

import cv2
import numpy as np
import pytest
import torch
from torchvision.models.optical_flow import raft_large, raft_small

from omniflow.errors import InputError
from omniflow.learn.flow.estimator import Raft
from omniflow.learn.flow.network import add_polisher, add_upsampler, refine, swap_norms
from omniflow.learn.flow.weights import load_weights, write_file


def test_the_authors_small_network_scores_as_known_on_kitti(real_data, monkeypatch):
    monkeypatch.setattr("omniflow.learn.flow.network.has_bfloat16", lambda device: False)  # the figure is float32's
    first, second, truth = (
        cv2.imread(str(real_data / f"flow/kitti/{name}.png"), cv2.IMREAD_UNCHANGED)[:368, :1216, ::-1]
        for name in ("frame1", "frame2", "flow_gt")
    )
    (flow,) = Raft.load(real_data / "flow/raft-small.pth", zoom=1, whole_frame=True).flows(first[None], second[None])
    errors = np.linalg.norm(flow - (truth[..., :2] - 32768.0) / 64, axis=-1)
    assert errors[truth[..., 2] > 0].mean() == pytest.approx(8.4, abs=0.1)


def authors_large_names():
    """Their modules' names, from their source, in the order of torchvision's layers."""

    def encoder(name, has_norms):
        def layer(prefix, conv, norm):
            return [f"{prefix}.{conv}", f"{prefix}.{norm}"][: 1 + has_norms]

        yield from layer(name, "conv1", "norm1")
        for block in (f"{name}.layer{stage}.{place}" for stage in (1, 2, 3) for place in (0, 1)):
            yield from layer(block, "conv1", "norm1") + layer(block, "conv2", "norm2")
            yield from layer(block, "downsample.0", "downsample.1") if block[-3:] in ("2.0", "3.0") else ()
        yield f"{name}.conv2"

    update = [f"encoder.conv{name}" for name in ("c1", "c2", "f1", "f2", "")]
    update += [f"gru.conv{gate}{pass_}" for pass_ in "12" for gate in "zrq"]
    update += ["flow_head.conv1", "flow_head.conv2", "mask.0", "mask.2"]
    return [*encoder("fnet", False), *encoder("cnet", True), *(f"update_block.{name}" for name in update)]


def test_the_authors_names_for_the_large_network(tmp_path):
    ours = {name: torch.rand(each.shape).to(each.dtype) for name, each in raft_large().state_dict().items()}
    layers = dict(zip(dict.fromkeys(name.rpartition(".")[0] for name in ours), authors_large_names(), strict=True))
    theirs = {f"module.{layers[name.rpartition('.')[0]]}.{name.rpartition('.')[2]}": ours[name] for name in ours}
    theirs |= {name.replace("downsample.1", "norm3"): each for name, each in theirs.items()}
    torch.save(theirs, tmp_path / "raft-things.pth", _use_new_zipfile_serialization=False)
    weights = load_weights(tmp_path / "raft-things.pth")
    assert weights.model == "large"
    assert all(torch.equal(each, ours[name]) for name, each in weights.network.state_dict().items())


@pytest.mark.parametrize("build", [raft_small, raft_large])
@torch.no_grad()
def test_our_loop_gives_torchvisions_answers(build):
    torch.manual_seed(0)
    network, pictures = build().eval(), torch.rand(2, 1, 3, 128, 136)
    theirs = network(*pictures, 2)
    swap_norms(network)
    ours = refine(network, *pictures, 2, every=True)
    assert len(ours) == 2 and theirs[1].abs().mean() > 0.05 and torch.allclose(ours[1], theirs[1], atol=1e-3)
    assert (ours[0] - theirs[0]).abs().mean() < 0.5 * (ours[0] - theirs[1]).abs().mean()


@pytest.mark.parametrize("polished", [True, False])
def test_our_file_is_plain_and_keeps_the_added_parts(untrained, tmp_path, polished):
    weights, theirs = load_weights(untrained), raft_small()
    add_upsampler(weights.network)
    add_upsampler(theirs)
    if polished:
        add_polisher(weights.network)
    write_file(tmp_path / "ours.pt", weights)
    content = torch.load(tmp_path / "ours.pt", weights_only=True)
    theirs.load_state_dict(content["weights"])
    if not polished:
        del content["polisher"]  # as 0.2.0 wrote it
        torch.save(content, tmp_path / "ours.pt")
    assert (content["format"], content["version"], content["model"]) == ("omniflow-raft", 1, "small")
    assert load_weights(tmp_path / "ours.pt").digest == weights.digest != load_weights(untrained).digest


def test_the_default_is_chairs_and_things_and_a_failed_download_says_what_to_do(monkeypatch):
    asked = []

    def download(url, **options):
        asked.append(url)
        assert options["weights_only"] and options["check_hash"]
        if "small" in url:
            raise URLError("no route")
        return raft_large().state_dict()

    monkeypatch.setattr("torchvision.models._api.load_state_dict_from_url", download)
    assert load_weights(None, "large").model == "large"
    with pytest.raises(InputError, match=r"no route; .* --weights FILE"):
        load_weights(None)
    assert [re.search(r"raft_\w+", url)[0] for url in asked] == ["raft_large_C_T_V2", "raft_small_C_T_V2"]


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_loading_runs_no_code(tmp_path):
    torch.save({"weights": Touches(tmp_path / "ran")}, tmp_path / "bad.pth")
    with pytest.raises(InputError, match="plain tensors"):
        load_weights(tmp_path / "bad.pth")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda good: [1], "not the weights of RAFT"),
        (lambda good: dict(list(good.items())[1:]), "not the weights of RAFT"),
        (lambda good: {1: 2}, "not the weights of RAFT"),
        (lambda good: {"format": "omniflow-raft", "version": 2, "weights": good}, "format version 2"),
        (lambda good: {name: each / 0 for name, each in good.items()}, "not finite"),
    ],
)
def test_other_files_are_refused(untrained, tmp_path, spoil, message):
    torch.save(spoil(torch.load(untrained, weights_only=True)), tmp_path / "bad.pth")
    with pytest.raises(InputError, match=rf"bad\.pth: .*{message}"):
        load_weights(tmp_path / "bad.pth")
