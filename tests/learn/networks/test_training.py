import copy
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import mmaction
import numpy as np
import pytest
import torch
import torchvision
from safetensors import safe_open
from safetensors.torch import save_file
from small_sets import write_real_set, write_small_set

from omniflow.cli import main
from omniflow.config.presets import models
from omniflow.errors import InputError
from omniflow.learn.examples import read_examples
from omniflow.learn.model import MODEL_FILE, load_model
from omniflow.learn.networks import plugin  # noqa: F401
from omniflow.learn.networks.checkpoints import read_checkpoint
from omniflow.learn.networks.models import ImageNetResNet
from omniflow.learn.networks.precision import train_quickly
from omniflow.learn.networks.runner import OmniFlowRunner
from omniflow.learn.recipes import read_recipe

NETWORKS = [name for name, path in models().items() if path.suffix == ".py"]
TOOLS = Path(mmaction.__file__).parent / ".mim" / "tools"
IN_PROCESS = ["--set", "train_dataloader.num_workers=0"]
TINY = [*IN_PROCESS, "--set", "model.backbone.base_channels=4", "--set", "model.cls_head.in_channels=16"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_small_set(tmp_path_factory.mktemp("set") / "données 1", clips=9, frames=6, size=64, clips_per_room=3)


def omniflow(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, arguments)))
        sys.exit(0)
    return stopped.value.code


def train(data, out, *more, model="posec3d_cpu", epochs=2):
    return omniflow("train", model, "--data", data, "--out", out, "--epochs", epochs, *more)


def scored(capsys, run, data, *more):
    capsys.readouterr()
    assert omniflow("test", run, "--data", data, "--json", *more) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture(scope="module")
def run(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    assert train(data, out, *TINY) == 0
    return out


@pytest.mark.parametrize(
    "name", [name if "cpu" in name else pytest.param(name, marks=pytest.mark.long) for name in NETWORKS]
)
def test_every_preset_trains_and_is_scored_from_its_file_alone(name, data, tmp_path, capsys):
    offline = ["--set", "model.backbone.pretrained=null"]
    assert train(data, tmp_path / "run", *IN_PROCESS, *offline, model=name, epochs=1) == 0
    alone = shutil.move(tmp_path / "run" / MODEL_FILE, tmp_path / "alone")
    shutil.rmtree(tmp_path / "run")
    result = scored(capsys, alone, data, *["--estimate-flow"] * ("flow" in name))
    assert (result["classes"], result["clips"]) == (["drinking", "fall_on_face", "walk"], 3)
    model, subjects = (
        load_model(alone),
        [example.subject for example in read_examples(write_real_set(tmp_path / "real"))],
    )
    assert np.allclose(model.scores(subjects).sum(axis=1), 1, atol=1e-5)
    assert np.ptp(model.recognizer.features(subjects)) > 0


def test_a_network_learns(data, tmp_path, capsys):
    plain = ["--set", "steps.Restage={heading: 0, place: 0, height: 0}", "--set", "steps.FramePerson.mirror=0"]
    quick = ["--set", "param_scheduler=null", "--set", "default_hooks.checkpoint.interval=99"]
    assert train(data, tmp_path, *TINY, *plain, *quick, "--set", "optim_wrapper.optimizer.lr=0.02", epochs=40) == 0
    assert scored(capsys, tmp_path, data, "--split", "train")["top1"] == 1


def test_an_interrupted_run_resumes_in_another_folder(data, tmp_path, monkeypatch, capsys):
    save = OmniFlowRunner.save_checkpoint

    def save_and_stop(*arguments, **others):
        save(*arguments, **others)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(OmniFlowRunner, "save_checkpoint", save_and_stop)
        assert train(data, tmp_path / "a", *TINY, epochs=3) == 130
    assert "has no model yet" in omniflow("test", tmp_path / "a", "--data", data)
    (tmp_path / "a").rename(tmp_path / "b")
    assert train(data, tmp_path / "b", *TINY, epochs=3) == 0
    assert "from epoch 2" in capsys.readouterr().err
    last = torch.load(tmp_path / "b" / "epoch_3.pth", weights_only=True)
    assert max(state["step"] for state in last["optimizer"]["state"].values()) == 3


def test_a_finished_run_is_kept_and_other_runs_are_refused(data, run, tmp_path):
    before = (run / MODEL_FILE).stat().st_mtime_ns
    assert train(data, run, *TINY) == 0
    assert "max_epochs was 2, and is now 5" in train(data, run, *TINY, epochs=5)
    assert (run / MODEL_FILE).stat().st_mtime_ns == before
    (tmp_path / "notes.txt").touch()
    assert "holds other files" in train(data, tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("smaples=3", "did you mean 'samples'"),
        ("steps.FramePersn.turn=3", "did you mean 'FramePerson'"),
        ("steps.FramePerson.trun=3", "did you mean 'turn'"),
        ("steps.PickMoments.segments=0", "greater than or equal to 1"),
        ("steps.Adapt.target=x", "only RGB networks"),
        ("merge.fall=[flying]", "no action 'flying'"),
        ("model.backbone.depth=19", "invalid depth"),
        ("train_cfg.max_epochs=0", "epochs"),
    ],
)
def test_a_wrong_setting_is_named_and_leaves_the_folder_free(data, tmp_path, change, message):
    assert message in train(data, tmp_path, *TINY, "--set", change)
    assert train(data, tmp_path, *TINY, epochs=1) == 0


def test_a_config_saved_on_windows_reads_alike_and_a_fault_names_its_line(tmp_path):
    text = f"_base_ = {str(models()['posec3d_cpu'])!r}\n# größer\nsamples = 7\n"
    (path := tmp_path / "mine.py").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_recipe(path).options == read_recipe("posec3d_cpu", ["samples=7"]).options
    path.write_text(text + "merge = dict(\n")
    with pytest.raises(InputError, match=r"mine.py, line 4: SyntaxError"):
        read_recipe(path)


def test_data_that_does_not_suit_is_refused(run, tmp_path):
    flow_only = write_small_set(tmp_path / "flow", clips=6, size=32, modalities=["flow"])
    assert "needs keypoints" in train(flow_only, tmp_path / "run", *TINY)
    assert "needs keypoints" in omniflow("test", run, "--data", flow_only)
    assert "at least two actions" in train(write_small_set(tmp_path / "one", clips=1, size=32), tmp_path / "run")


def test_rooms_that_the_model_trained_in_are_never_scored(run, data, tmp_path):
    other = shutil.copytree(data, tmp_path / "other")
    for header in other.glob("clips/*/clip.json"):
        fields = json.loads(header.read_text())
        header.write_text(json.dumps(fields | {"split": {"train": "test"}.get(fields["split"], "val")}))
    assert "3 with a performer or a room from the model's training" in omniflow("test", run, "--data", other)


def test_a_network_keeps_the_rooms_of_the_checkpoint_that_it_starts_from(run, data, tmp_path):
    other = shutil.copytree(data, tmp_path / "other")
    for header in other.glob("clips/*/clip.json"):
        header.write_text(json.dumps(json.loads(header.read_text()) | {"seed": 5}))
    assert train(other, tmp_path / "run", *TINY, "--set", f"load_from={run / 'epoch_2.pth'}", epochs=1) == 0
    assert {"room 0 of seed 0", "room 0 of seed 5"} <= set(load_model(tmp_path / "run").card.seen)


def test_frames_that_the_model_was_adapted_to_are_never_scored(data, tmp_path, tmp_path_factory, capsys):
    small = ["--set", "model.backbone={width: 2, features: 8}", "--set", "model.cls_head.in_channels=8", *IN_PROCESS]
    target = shutil.copytree(data / "clips" / "000007" / "rgb", tmp_path_factory.mktemp("real") / "frames")
    assert train(data, tmp_path, "--fda", target, *small, model="c3d_rgb_cpu", epochs=1) == 0
    shutil.rmtree(target)  # the model file works without it
    assert scored(capsys, tmp_path, data)["left_out"]["whose frames the model was adapted to"] >= 1
    start = ["--set", f"load_from={tmp_path / 'epoch_1.pth'}"]
    assert train(data, tmp_path / "further", *start, *small, model="c3d_rgb_cpu", epochs=1) == 0
    assert scored(capsys, tmp_path / "further", data)["left_out"]["whose frames the model was adapted to"] >= 1


def test_classes_merge_at_test_time(run, data, capsys):
    result = scored(capsys, run, data, "--merge", "fall=fall_on_face", "--merge", "other=rest")
    assert (result["classes"], np.sum(result["confusion"], axis=1).tolist()) == (["fall", "other"], [1, 2])
    assert list(run.glob("confusion-*-merged.png"))


def test_the_confusion_matrix_needs_a_pictures_name(run, data, tmp_path):
    assert "must end as a picture's" in omniflow("test", run, "--data", data, "--confusion", tmp_path / "matrix.csv")


def altered(run, path, change):
    with safe_open(run / MODEL_FILE, "pt") as file:
        ((key, text),), tensors = file.metadata().items(), file.get_tensors()
    card = json.loads(text)
    change(card)
    save_file(tensors, path, {key: json.dumps(card)})
    return path


def test_a_model_file_runs_no_code(run, tmp_path):
    mark = tmp_path / "ran"
    call = {"type": "os.mkdir", "path": str(mark)}
    changes = [
        lambda card: card["settings"]["model"].update(backbone=call),
        lambda card: card["settings"]["model"]["backbone"].update(act_cfg=call),
        lambda card: card["settings"]["model"]["backbone"].update(_scope_="os"),
        lambda card: card["settings"]["pipeline"].append(call),
        lambda card: card["settings"]["model"]["backbone"].update(base_channels=10**6),
        lambda card: card.update(kind="os.path:join"),
        lambda card: card["actions"].append("more than the head has"),
    ]
    for change in changes:
        with pytest.raises(InputError, match="altered"):
            load_model(altered(run, tmp_path / "altered", change))
    assert not mark.exists()


def test_a_checkpoint_runs_no_code(tmp_path):
    class Call:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"meta": Call()}, tmp_path / "epoch_1.pth")
    with pytest.raises(InputError, match="plain tensors"):
        read_checkpoint(tmp_path / "epoch_1.pth")
    assert not (tmp_path / "ran").exists()


def test_later_and_damaged_model_files_are_named(run, tmp_path):
    with pytest.raises(InputError, match="later OmniFlow"):
        load_model(altered(run, tmp_path / "later", lambda card: card.update(version=2)))
    (tmp_path / "cut").write_bytes((run / MODEL_FILE).read_bytes()[:-9])
    with pytest.raises(InputError, match="cut: not an OmniFlow model file, or damaged"):
        load_model(tmp_path / "cut")


@pytest.mark.parametrize(("channels", "rgb_first"), [(3, False), (10, False), (7, True)])
def test_imagenet_weights_fill_every_layer_for_any_channels(tmp_path, channels, rgb_first):
    source = torchvision.models.resnet18().eval()
    save_file(source.state_dict(), tmp_path / "resnet")
    ours = ImageNetResNet(depth=18, in_channels=channels, rgb_first=rgb_first, pretrained=str(tmp_path / "resnet"))
    ours.init_weights()
    ours.eval()
    grey = torch.rand(1, 1, 32, 32)
    expected = torch.nn.Sequential(*list(source.children())[:-2])(grey.expand(-1, 3, -1, -1))
    inputs = grey.repeat(1, channels, 1, 1) / (2 if rgb_first else 1)  # the picture and the rest each have its gain
    assert torch.allclose(ours(inputs), expected, atol=1e-4)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_quick_training_gives_the_gradients_of_float32(depth):
    plain = torch.nn.ModuleDict({"backbone": torch.nn.Conv3d(128, 128, 3, padding=1)})
    quick = train_quickly(copy.deepcopy(plain))
    for volume in torch.rand(8, 16, 128, depth, 3, 3):
        for model in (plain, quick):
            model["backbone"](volume).square().sum().backward()
    expected = plain["backbone"].weight.grad
    assert (quick["backbone"].weight.grad - expected).norm() < 0.02 * expected.norm()


def test_mmaction2s_own_tools(data, tmp_path, capsys):
    options = ["--work-dir", tmp_path, "--cfg-options", "data_root=.", "train_cfg.max_epochs=1"]
    for command in (["train.py"], ["test.py", tmp_path / "epoch_1.pth"]):
        arguments = [sys.executable, TOOLS / command[0], models()["posec3d_cpu"], *command[1:], *options]
        ended = subprocess.run(arguments, cwd=data, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stderr
    assert f"acc/top1: {scored(capsys, tmp_path, data)['top1']:.4f}" in ended.stdout


# MMEngine would start its process group on GPUs, so the test starts one for CPUs first.
RANK = """
import os, runpy, sys, torch
torch.distributed.init_process_group("gloo", sys.argv[1], world_size=2, rank=int(os.environ["RANK"]))
sys.argv = sys.argv[2:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.mark.long
def test_a_distributed_launch_shares_the_clips_and_writes_one_model(data, tmp_path):
    command = [sys.executable, "-c", RANK, (tmp_path / "group").as_uri(), TOOLS / "train.py", models()["posec3d_cpu"]]
    options = [
        "data_root=.",
        "train_cfg.max_epochs=1",
        "train_dataloader.batch_size=1",
        "model_wrapper_cfg.device_ids=None",
    ]
    command += ["--launcher", "pytorch", "--work-dir", tmp_path / "run", "--cfg-options", *options]
    ranks = [
        subprocess.Popen(command, cwd=data, env=os.environ | {"RANK": str(rank), "GLOO_SOCKET_IFNAME": "lo"})
        for rank in range(2)
    ]
    assert [rank.wait(300) for rank in ranks] == [0, 0]
    assert read_checkpoint(tmp_path / "run" / "epoch_1.pth").contents["meta"]["iter"] == 2  # of three clips
    assert len(load_model(tmp_path / "run").card.actions) == 3


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--study", "crop_size=0"], "positive numbers"), (["--set", "steps.FramePerson=3"], "name one of its keys")],
)
def test_a_wrong_sweep_is_refused(data, tmp_path, flags, message):
    assert message in omniflow("sweep", "posec3d_cpu", "--data", data, "--out", tmp_path, *flags)


def test_a_network_needs_what_its_changed_steps_read():
    assert read_recipe("c3d_flow_cpu").options.needs == ("flow",)
    assert read_recipe("c3d_flow_cpu", ["steps.ReadPictures.modality=rgb"]).options.needs == ("rgb",)


def test_a_sweep_shares_runs_and_resumes(data, tmp_path):
    studies = ["--study", "learning_rate=0.1", "--study", "crop_size=16,32", "--study", "clip_length=16"]
    command = ["sweep", "posec3d_cpu", "--data", data, "--out", tmp_path, "--epochs", 1, *studies, *TINY]
    assert omniflow(*command) == 0
    made = {path.parent.name: path.stat().st_mtime_ns for path in tmp_path.glob(f"*/*/{MODEL_FILE}")}
    assert sorted(made) == ["crop_size_32", "learning_rate_0.1", "unchanged"]
    assert (
        load_model(tmp_path / "posec3d_cpu" / "crop_size_32").card.settings["model"]["data_preprocessor"]["size"] == 32
    )
    assert omniflow(*command) == 0
    assert made == {path.parent.name: path.stat().st_mtime_ns for path in tmp_path.glob(f"*/*/{MODEL_FILE}")}
    assert len((tmp_path / "sweep.csv").read_text().splitlines()) == 5
    assert (tmp_path / "sweep.png").exists()


def test_runs_that_start_in_the_same_second_share_nothing(data, tmp_path, monkeypatch):
    from mmengine.logging import MessageHub

    monkeypatch.setattr("time.strftime", lambda *_: "20270101_000000")
    hubs = []
    for name in "ab":
        assert train(data, tmp_path / name, *TINY, epochs=1) == 0
        hubs.append(MessageHub.get_current_instance())
    assert hubs[0] is not hubs[1]
