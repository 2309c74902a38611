import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from small_sets import write_small_set

from omniflow.errors import InputError
from omniflow.learn.flow import finetune as training
from omniflow.learn.flow import trainer
from omniflow.learn.flow.augment import Batch, crops
from omniflow.learn.flow.evaluate import evaluate
from omniflow.learn.flow.options import EvalOptions, FinetuneOptions
from omniflow.learn.flow.pairs import choose_pairs
from omniflow.learn.flow.patches import Patches, read_patches
from omniflow.learn.flow.sampling import pixel_grid, sample
from omniflow.learn.flow.weights import load_weights

CPU = torch.device("cpu")


def carried_back(batch):
    """The second pictures, warped by the flow, and where that stays inside the crop."""
    side = batch.flow.shape[-1]
    places = pixel_grid(side, side, CPU) + batch.flow.permute(0, 2, 3, 1)
    return sample(batch.seconds, places), ((places >= 0) & (places <= side - 1)).all(-1)


@given(st.integers(0, 10**6), st.sampled_from([1, 2]))
def test_augmented_vectors_still_lead_to_the_matching_pixel(seed, zoom):
    grid = pixel_grid(200, 200, CPU).permute(2, 0, 1)
    flow, ones = torch.tensor([5.0, -3.0])[:, None, None].expand(2, 200, 200), torch.ones(1, 200, 200)
    pictures = torch.cat([grid + 20 + flow, ones, grid + 20, ones]).to(torch.uint8)
    batch = crops(
        Patches(pictures[None], torch.cat([flow, ones, ones])[None], zoom), 4, 48, np.random.default_rng(seed)
    )
    warped, inside = carried_back(batch)
    assert inside.any() and 255 * (warped - batch.firsts).abs().amax(1)[inside].max() < 0.01


@pytest.mark.parametrize("zoom", [2, 0.6])
def test_crops_favour_people_and_match_their_pictures(tmp_path, zoom):
    pairs = choose_pairs(write_small_set(tmp_path, 1, 2, size=round(300 / zoom)), "train", 1)
    batch, whole = crops(read_patches(pairs, 96, zoom, 0, CPU), 16, 96, np.random.default_rng(0)), pairs[0].read()
    assert batch.people.mean() > 3 * whole.people[whole.valid].mean()
    warped, inside = carried_back(batch)
    people = inside & (batch.people > 0)
    error, unwarped = ((each - batch.firsts).abs().mean(1)[people].median() for each in (warped, batch.seconds))
    assert error < 0.4 * unwarped


def test_the_loss_weighs_later_updates_more_and_leaves_out_what_is_not_valid():
    truth, valid = torch.zeros(1, 2, 1, 2), torch.tensor([[[1.0, 0.0]]])
    wrong = torch.tensor([[3.0, 900.0], [4.0, 900.0]]).view(1, 2, 1, 2)
    batch = Batch(None, None, truth, valid, 0 * valid)
    assert trainer.sequence_loss([truth, wrong], batch) == pytest.approx(5 / 1.8, abs=0.01)
    assert trainer.sequence_loss([wrong, truth], batch) == pytest.approx(0.8 * 5 / 1.8, abs=0.01)


def test_pairs_are_of_one_split_spread_over_clips_and_nested(data):
    few, every = ([(p.clip.index, p.frame) for p in choose_pairs(data, "train", most)] for most in (2, 100))
    assert sorted(every) == [(0, 0), (0, 1), (3, 0), (3, 1)]
    assert few == every[:2] and few[0][0] != few[1][0]


def test_a_stopped_run_resumes_to_the_same_weights_and_overwrites_nothing(data, untrained, tmp_path, monkeypatch):
    options, out = FinetuneOptions(weights=untrained, steps=3, batch=1, device="cpu"), tmp_path / "new/raft.pt"
    training.finetune(data, tmp_path / "straight.pt", options)
    drawn = []

    def stop_at_the_third(*arguments):
        drawn.append(arguments)
        if len(drawn) == 3:
            raise KeyboardInterrupt
        return crops(*arguments)

    monkeypatch.setattr(training, "_SAVE_EVERY", 0)
    monkeypatch.setattr(trainer, "crops", stop_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        training.finetune(data, out, options)
    with pytest.raises(InputError, match=r"unfinished: comes from a run that differs in steps"):
        training.finetune(data, out, options.model_copy(update={"steps": 4}))
    for _ in range(2):
        training.finetune(data, out, options)
    assert len(drawn) == 4 and list(out.parent.iterdir()) == [out]
    assert load_weights(out).digest == load_weights(tmp_path / "straight.pt").digest
    with pytest.raises(InputError, match="already exists, and is never overwritten"):
        training.finetune(data, untrained, options)


@pytest.mark.long
def test_the_defaults_lower_the_error_on_a_tiny_set(real_data, camera, tmp_path):
    data, start = (
        write_small_set(tmp_path / "set", 4, 4, camera=camera, clips_per_room=1),
        real_data / "flow/raft-small.pth",
    )
    training.finetune(data, tmp_path / "raft.pt", FinetuneOptions(weights=start))
    before, after = (evaluate(data, EvalOptions(weights=each))["epe_people"] for each in (start, tmp_path / "raft.pt"))
    assert after < 0.8 * before
