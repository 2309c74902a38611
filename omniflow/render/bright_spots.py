"""Brightly lit surfaces as lights of their own: a sunlit floor, or the ceiling over a lamp, casts shadows too."""

import numpy as np

from omniflow.geometry.mesh import Mesh, surface_samples
from omniflow.geometry.raycast import Caster
from omniflow.render.light_points import LightPoints, light_on
from omniflow.render.surfaces import face_albedos, face_areas, group_by_place

_SPACING = 0.1  # m
_REACH = 0.7  # m from a spot's middle
_LEAST_SHARE = 0.08  # of all reflected light


def bright_spots(mesh: Mesh, solid: Caster, sources: list[LightPoints], points: int, most: int) -> list[LightPoints]:
    if not most:
        return []
    spacing = max(_SPACING, np.ptp(mesh.vertices, axis=0).max() / 100)
    faces, blend = surface_samples(mesh, spacing)
    areas = face_areas(mesh.vertices, mesh.faces)[faces]
    normals = (areas / (np.linalg.norm(areas, axis=1, keepdims=True) + 1e-30)).astype(np.float32)
    origins = (np.einsum("nk,nkc->nc", blend, mesh.vertices[mesh.faces[faces]]) + 2e-3 * normals).astype(np.float32)
    reflected = light_on(origins, normals, sources, [solid]) * face_albedos(mesh)[faces] * spacing**2
    reflected[mesh.glows[faces]] = 0
    flux = reflected.sum(1)
    groups, least = group_by_place(origins, areas, _REACH), _LEAST_SHARE * flux.sum()
    spots = []
    for _ in range(most if least else 0):
        brightest = (groups == np.bincount(groups, flux).argmax()) * flux
        centre, normal = (brightest @ values / (brightest.sum() + 1e-30) for values in (origins, normals))
        members = np.flatnonzero((np.linalg.norm(origins - centre, axis=1) < _REACH) & (normals @ normal > 0.7))
        running = np.cumsum(flux[members])
        if not len(members) or running[-1] < least:
            break
        chosen = members[np.searchsorted(running, (np.arange(points) + 0.5) / points * running[-1])]
        color = reflected[members].sum(0) / (np.pi * points)
        spots.append(
            LightPoints(origins[chosen], normal.astype(np.float32), _REACH**2 / points, color.astype(np.float32))
        )
        flux[members] = reflected[members] = 0
    return spots
