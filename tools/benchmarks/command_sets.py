"""Larger data sets from copies of a few rendered clips."""

import os
import shutil
from pathlib import Path

from omniflow import Dataset
from omniflow.dataset import layout
from omniflow.dataset.files import json_bytes, read_json, replace_file
from omniflow.dataset.manifest import write_manifest
from omniflow.dataset.writer import write_file_list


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
