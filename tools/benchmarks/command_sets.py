"""The data sets that the commands are timed on. Only a few clips are rendered: the rest are copies."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np

from omniflow import Dataset
from omniflow.dataset import layout
from omniflow.dataset.files import json_bytes, read_json, replace_file
from omniflow.dataset.manifest import write_manifest
from omniflow.dataset.pictures import encode_picture
from omniflow.dataset.writer import write_file_list

OMNIFLOW = [sys.executable, "-m", "omniflow"]
FRAMES = 8
_RENDERED_SIZE = 256
_NOISE = 2.0  # grey levels, which give an enlarged picture the file size of a real one


def original(folder: Path, size: int, people: int, seed: int) -> Path:
    """Two clips of two actions, with all labels. A large set's pictures are the small one's, enlarged."""
    out = folder / f"original-{size}-{people}-{seed}"
    if (out / layout.PREVIEW).exists():
        return out
    flags = f"--clips 2 --frames {FRAMES} --actions walk,fall_on_face --quality draft --workers 1 --set frame_step=3"
    flags += f" --size {size} --people {people} --seed {seed}"
    flags += " --modalities flow,mask,depth,keypoints" * (size != _RENDERED_SIZE)
    subprocess.run([*OMNIFLOW, "generate", *flags.split(), "--out", out], check=True, stdout=subprocess.DEVNULL)
    if size != _RENDERED_SIZE:
        rng = np.random.default_rng(seed)
        for clip, small in zip(Dataset(out), Dataset(original(folder, _RENDERED_SIZE, people, seed)), strict=True):
            (clip.folder / "rgb").mkdir()
            for frame in small:
                large = cv2.resize(np.asarray(frame.rgb), (size, size), interpolation=cv2.INTER_CUBIC)
                noisy = (large + _NOISE * rng.standard_normal((size, size, 1), np.float32)).clip(0, 255)
                picture = encode_picture(noisy.astype(np.uint8) * clip.camera.valid[..., None], "jpg", 95)
                (clip.folder / layout.picture_name("rgb", frame.index, "jpg")).write_bytes(picture)
            _restate(clip.folder, modalities=small.modalities, picture_suffix="jpg")
    return out


def repeated(source: Path, out: Path, clips: int) -> Path:
    originals = Dataset(source)
    write_manifest(out, {"clips": clips, "config": {}, "identity": {}})
    for index in range(clips):
        folder = layout.clip_folder(out, index)
        shutil.copytree(originals[index % len(originals)].folder, folder, copy_function=os.link)
        _restate(folder, index=index)
    return out


def _restate(folder: Path, **fields: object) -> None:
    replace_file(folder / layout.HEADER, json_bytes(read_json(folder / layout.HEADER) | fields))
    (folder / layout.FILE_LIST).unlink()  # a link to the original's
    write_file_list(folder)
