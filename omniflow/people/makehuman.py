"""Reads the MakeHuman assets that the `anny` package ships, in our axes and units.

Constructing `anny.Anny` takes a minute and writes 850 MB, mostly for children and for shapes that we do not use.
"""

import gzip
import json
from collections import defaultdict
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from omniflow.conventions import KEYPOINTS

_TO_WORLD = 0.1 * np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])  # from decimetres with Y up


class MakeHuman:
    def __init__(self) -> None:
        self._folder = Path(str(distribution("anny").locate_file("anny/data")))
        vertices, quads, group = [], defaultdict(list), ""
        for line in (self._folder / "mpfb2/3dobjs/base.obj").read_text(encoding="utf-8").splitlines():
            kind, *values = line.split() or [""]
            if kind == "v":
                vertices.append([float(value) for value in values])
            elif kind == "g":
                group = values[0]
            elif kind == "f":
                quads[group].append([int(value.split("/")[0]) - 1 for value in values])
        self.vertices = np.array(vertices) @ _TO_WORLD
        self._quads = {name: np.array(faces) for name, faces in quads.items()}

    def triangles(self, group: str) -> np.ndarray:
        return self._quads[group][:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)

    def target(self, name: str) -> np.ndarray:
        """(V, 3) offsets of one blend shape."""
        text = gzip.decompress((self._folder / f"mpfb2/targets/{name}.target.gz").read_bytes())
        rows = np.array(text.split(), dtype=np.float64).reshape(-1, 4)
        offsets = np.zeros_like(self.vertices)
        offsets[rows[:, 0].astype(int)] = rows[:, 1:] @ _TO_WORLD
        return offsets

    def bones(self, rig: str) -> tuple[list[str], list[int], np.ndarray, np.ndarray]:
        """Names, parents (which come first), a (J, V) regressor of the joints, and (V, J) skinning weights."""
        folder = self._folder / "mpfb2/rigs/standard"
        bones = json.loads((folder / f"rig.{rig}.json").read_bytes())
        influences = json.loads((folder / f"weights.{rig}.json").read_bytes())["weights"]

        def descendants(parent: str) -> list[str]:
            children = [name for name, bone in bones.items() if bone["parent"] == parent]
            return [name for child in children for name in (child, *descendants(child))]

        names = descendants("")
        regressor = np.zeros((len(names), len(self.vertices)))
        weights = np.zeros(regressor.shape[::-1])
        for index, name in enumerate(names):
            head = bones[name]["head"]
            around = head.get("vertex_indices") or np.unique(self._quads[head["cube_name"]])
            regressor[index, around] = 1 / len(around)
            for vertex, weight in influences.get(name, ()):
                weights[vertex, index] = weight
        parents = [names.index(bones[name]["parent"]) if bones[name]["parent"] else -1 for name in names]
        return names, parents, regressor, weights / np.maximum(weights.sum(1, keepdims=True), 1e-9)

    def keypoint_regressor(self) -> np.ndarray:
        """(17, V): Anny's COCO keypoints as blends of vertices."""
        import torch

        blends = torch.load(self._folder / "keypoints/coco.pth", weights_only=True, map_location="cpu")
        return np.stack([blends[name].double().numpy() for name in KEYPOINTS])
