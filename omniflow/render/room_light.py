"""How the empty room is lit: each pixel's surface point, and each light's share of what falls on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from omniflow.geometry.raycast import Caster
from omniflow.labels.backdrop import RoomView
from omniflow.render.bright_spots import bright_spots
from omniflow.render.light_points import LightPoints, light_points, total_weights
from omniflow.render.quality import Quality
from omniflow.render.reach import reaching
from omniflow.render.refine import coarse_stride
from omniflow.render.surfaces import face_areas
from omniflow.scene.site import Site

_LIFT = 1e-3  # m off the surface, so that a ray does not hit what it starts from
_COARSE_GRID = 256  # points along the image's side
_ALWAYS_DIFFUSE = 0.25
_NEGLIGIBLE = 0.004  # of a pixel's light


@dataclass(frozen=True, eq=False)
class DirectLight:
    source: LightPoints
    reaches: np.ndarray  # (H * W,) uint32: a bit for each of its points that lights the pixel's surface
    weight: np.ndarray  # (H, W): the sum of those rays' weights
    share: np.ndarray  # (H, W): of all light on the pixel


class RoomLight:
    """All light is given as the radiance of a white surface."""

    def __init__(self, site: Site, view: RoomView, indirect: np.ndarray, quality: Quality) -> None:
        camera, mesh = site.camera, site.furnished.mesh
        glows = mesh.glows
        self.solid = Caster(mesh.vertices, mesh.faces[~glows])
        self.lit = np.append(~glows, False)[view.faces]

        face_normals = face_areas(mesh.vertices, mesh.faces).astype(np.float32)
        face_normals /= np.linalg.norm(face_normals, axis=1, keepdims=True) + 1e-30
        rays = camera.rays.reshape(-1, 3).astype(np.float32) @ camera.pose[:3, :3].T.astype(np.float32)
        self.normals = face_normals[view.faces.ravel()] * self.lit.reshape(-1, 1)
        cosines = np.einsum("nc,nc->n", rays, self.normals)
        self.normals[cosines > 0] *= -1
        depth = view.backdrop.depth.reshape(-1, 1)
        self.positions = camera.pose[:3, 3].astype(np.float32) + rays * depth + np.float32(_LIFT) * self.normals
        # The surface that each pixel covers, in m²; grazing views are cut short, as they also span edges.
        down, across = np.gradient(camera.rays.astype(np.float32), axis=(0, 1))
        solid_angles = np.linalg.norm(np.cross(down, across), axis=-1)
        self.areas = (
            self.lit * solid_angles * (depth.ravel() ** 2 / np.maximum(np.abs(cosines), 0.15)).reshape(self.lit.shape)
        )

        # The pass is not denoised, but only its level matters.
        step = coarse_stride(self.lit, _COARSE_GRID)
        lit = self.lit.astype(np.float32)
        smooth = _broad(indirect * lit[..., None], step) / (_broad(lit, step)[..., None] + 1e-9)
        self.indirect = smooth * lit[..., None]

        sources = [light_points(light, quality.light_points) for light in site.lights]
        spots = bright_spots(mesh, self.solid, sources, quality.light_points, quality.bright_spots)
        traced = [self._trace(source, step) for source in sources + spots]
        # The spots' light is part of Cycles' indirect pass: take it out, but never all of that.
        of_spots = np.full_like(self.indirect, 1e-12)
        for spot, (_, weight) in zip(spots, traced[len(sources) :], strict=True):
            of_spots += weight[..., None] * spot.color
        self.indirect = np.maximum(self.indirect - of_spots, _ALWAYS_DIFFUSE * self.indirect)
        sources += spots
        self.total = self.indirect + np.float32(1e-9)
        for source, (_, weight) in zip(sources, traced, strict=True):
            self.total += weight[..., None] * source.color
        level = self.total.sum(-1)
        self.indirect_share = self.indirect.sum(-1) / level
        self.direct = []
        for source, (reaches, weight) in zip(sources, traced, strict=True):
            share = weight * source.color.sum() / level
            self.direct.append(DirectLight(source, reaches, weight, share * (share > _NEGLIGIBLE)))

    def _trace(self, source: LightPoints, stride: int) -> tuple[np.ndarray, np.ndarray]:
        reaches = reaching(source, self.solid, self.lit, self.positions, self.normals, stride)
        return reaches, total_weights(source, self.positions, self.normals, reaches).reshape(self.lit.shape)


def _broad(image: np.ndarray, step: int) -> np.ndarray:
    """Blurred over a hundredth of its width, at one `step`-th of its size."""
    height, width = image.shape[:2]
    small = cv2.resize(image, (-(-width // step), -(-height // step)), interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), max(2.5, width / 100) / step), (width, height))
