"""How movers change the room's indirect light: they hide some, reflect some, and their shadows reflect less."""

from typing import NamedTuple

import numba
import numpy as np
from scipy import sparse

from omniflow.geometry.mesh import Mesh, face_samples
from omniflow.render.light_points import light_on
from omniflow.render.room_light import RoomLight
from omniflow.render.surfaces import face_albedos, face_areas, group_by_place
from omniflow.scene.scene import Moment

_PATCH = 0.14  # m
_BLOCKS = 24  # along the image's side, for pooling shadows into patches
_AMBIENT_ON_MOVERS = 0.75  # of the light around them; they shade themselves from the rest
_LATER_BOUNCES = 0.75  # what a change in reflected light adds by bouncing on, in walls of albedo 0.5


class Patches(NamedTuple):
    centres: np.ndarray  # (N, 3)
    areas: np.ndarray  # (N, 3): along the normal, in m²
    radiance: np.ndarray  # (N, 3)
    hiding: np.ndarray  # (N, 3): the share of the light behind that the patch takes away


class MoverPatches:
    """The movers' surface as a few hundred small discs, which stay on the same faces throughout a clip."""

    def __init__(self, meshes: list[Mesh], first: Moment) -> None:
        corners = first.vertices[first.faces]
        faces, blend = face_samples(corners, _PATCH)
        shares = 1 / np.bincount(faces)[faces]
        areas = face_areas(first.vertices, first.faces)[faces] * shares[:, None]
        patch = group_by_place(np.einsum("nk,nkc->nc", blend, corners[faces]), areas, _PATCH)
        size = np.linalg.norm(areas, axis=1) + 1e-12
        weight = size / np.bincount(patch, size)[patch]
        kept = np.bincount(patch, size) > 0.02 * _PATCH**2
        self._of_faces = sparse.csr_matrix((shares, (patch, faces)))[kept]
        on_corners = (blend * weight[:, None]).ravel(), (np.repeat(patch, 3), first.faces[faces].ravel())
        self._of_vertices = sparse.csr_matrix(on_corners, (len(kept), len(first.vertices)))[kept]
        albedos = np.concatenate([face_albedos(mesh) for mesh in meshes])
        self._albedo = sparse.csr_matrix((weight, (patch, faces)))[kept] @ albedos

    def lit(self, moment: Moment, room: RoomLight) -> Patches:
        centres, areas = self._of_vertices @ moment.vertices, self._of_faces @ face_areas(moment.vertices, moment.faces)
        normals = (areas / (np.linalg.norm(areas, axis=1, keepdims=True) + 1e-12)).astype(np.float32)
        # A curved patch's middle lies under its surface.
        origins = centres.astype(np.float32) + np.float32(0.03) * normals
        light = light_on(origins, normals, [direct.source for direct in room.direct], [moment.caster, room.solid])
        return Patches(centres, areas, self._albedo * light, 1 - _AMBIENT_ON_MOVERS * self._albedo)


def shadow_patches(room: RoomLight, lost_radiance: np.ndarray, stride: int) -> Patches:
    """The light that shadowed surfaces no longer reflect, as discs of negative radiance.

    `lost_radiance` is given for every `stride`-th pixel of every `stride`-th row.
    """
    height, width = room.lit.shape
    rows, columns = np.nonzero(lost_radiance.any(-1))
    pixels = (rows * width + columns) * stride
    side = max(height, width) / _BLOCKS / stride
    block = np.unique((rows // side) * _BLOCKS + columns // side, return_inverse=True)[1]
    area = room.areas.take(pixels).astype(float) * stride**2
    flux = lost_radiance[rows, columns] * area[:, None]
    pool = sparse.csr_matrix(
        (np.ones(len(block)), (block, np.arange(len(block)))), (block.max(initial=-1) + 1, len(block))
    )
    weight = flux.sum(1, keepdims=True) + 1e-30
    centres, normals = (pool @ (weight * values[pixels]) / (pool @ weight) for values in (room.positions, room.normals))
    areas = (pool @ area)[:, None] + 1e-12
    return Patches(centres, normals * areas, -(pool @ flux) / areas, np.zeros_like(centres))


class IndirectChange:
    """Called with pixels, gives (N, 3): the change of their indirect light, as a share of it."""

    def __init__(self, room: RoomLight, movers: Patches, shadows: Patches, room_area: float) -> None:
        self._room = room
        self._movers, self._shadows = (np.ascontiguousarray(np.hstack(p).T, np.float32) for p in (movers, shadows))
        flux = sum(np.linalg.norm(patches.areas, axis=1) @ patches.radiance for patches in (movers, shadows))
        self._everywhere = np.asarray(_LATER_BOUNCES * flux / room_area, np.float32)

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        positions, normals = self._room.positions.take(pixels, 0), self._room.normals.take(pixels, 0)
        movers, shadows = (_gather(patches, positions, normals) for patches in (self._movers, self._shadows))
        # Discs do not hide each other, so count less of them as they fill the view.
        covered = movers[:, 6:]
        movers = movers / np.cbrt(1 + covered**3)
        # Where they fill it, little of the surrounding light reaches their own near side either.
        hidden = movers[:, 3:6] + movers[:, 6:] * (movers[:, 6:] - movers[:, 3:6])
        gained = movers[:, :3] + shadows[:, :3] + self._everywhere
        return np.maximum(gained / (self._room.indirect.reshape(-1, 3).take(pixels, 0) + 1e-9) - hidden, -1)


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _gather(patches: np.ndarray, positions: np.ndarray, normals: np.ndarray) -> np.ndarray:
    """(N, 7): the sums of form factor times radiance, times hiding, and alone. `patches` is (12, M), by field."""
    sums = np.empty((len(positions), 7), np.float32)
    sizes = np.sqrt(patches[3] ** 2 + patches[4] ** 2 + patches[5] ** 2)
    zero, pi = np.float32(0), np.float32(np.pi)
    for n in range(len(positions)):
        x, y, z = positions[n, 0], positions[n, 1], positions[n, 2]
        nx, ny, nz = normals[n, 0], normals[n, 1], normals[n, 2]
        red = green = blue = hidden_red = hidden_green = hidden_blue = total = zero
        for m in range(patches.shape[1]):
            dx, dy, dz = patches[0, m] - x, patches[1, m] - y, patches[2, m] - z
            squared = dx * dx + dy * dy + dz * dz + np.float32(1e-9)
            facing = max(zero, dx * nx + dy * ny + dz * nz)
            shining = max(zero, -(dx * patches[3, m] + dy * patches[4, m] + dz * patches[5, m]))
            form = facing * shining / (squared * (pi * squared + sizes[m]))
            red, green, blue = red + form * patches[6, m], green + form * patches[7, m], blue + form * patches[8, m]
            hidden_red, hidden_green = hidden_red + form * patches[9, m], hidden_green + form * patches[10, m]
            hidden_blue, total = hidden_blue + form * patches[11, m], total + form
        for k, value in enumerate((red, green, blue, hidden_red, hidden_green, hidden_blue, total)):
            sums[n, k] = value
    return sums
