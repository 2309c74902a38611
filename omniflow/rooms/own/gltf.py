"""Read the objects of a glTF file as plain meshes, Z up."""

import io
import json
import struct
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import cv2
import numpy as np
import trimesh

from omniflow.errors import InputError
from omniflow.geometry.mesh import Material, Mesh, join, transform_points
from omniflow.rooms.style import MAX_ALBEDO, as_color
from omniflow.rooms.textures.own import texture_pixels

MAX_BYTES = 1_000_000_000
MAX_TRIANGLES = 3_000_000
MAX_OBJECTS = 50_000
Z_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])
UNSUPPORTED = ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization", "KHR_texture_basisu")
EMBEDDED = ""  # the name under which a .glb file's own buffer is served


@dataclass(frozen=True, eq=False)
class Body:
    names: tuple[str, ...]  # its own, then its ancestors'
    mesh: Mesh  # without its glass
    glass: np.ndarray  # (N, 3, 3) triangles


def read_gltf(path: Path, shown: Path) -> tuple[list[Body], list[Path]]:
    """Its objects, and the other files that it uses. Messages name the file `shown`."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"larger than {MAX_BYTES // 10**6} MB")
        header, assets = _unpack(path)
        _check(header)
        linked = _gather(header, path.parent, assets)
        return _bodies(header, assets), linked
    except InputError as error:
        raise InputError(f"{shown}: {error}") from None
    except Exception as error:  # trimesh does not validate, so damage shows as any kind of error
        raise InputError(f"{shown}: not a readable glTF 2 file ({type(error).__name__}: {str(error)[:150]})") from None


def _unpack(path: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    data = path.read_bytes()
    if not data.startswith(b"glTF"):
        return json.loads(data), {}
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    header = json.loads(data[20:end])
    for buffer in header.get("buffers", [])[:1]:
        buffer.setdefault("uri", EMBEDDED)
    return header, {EMBEDDED: data[end + 8 :]}


def _check(header: dict[str, Any]) -> None:
    for extension in UNSUPPORTED:
        if extension in header.get("extensionsRequired", []):
            raise InputError(f"needs {extension}; export it without compression")
    nodes, accessors = header.get("nodes", []), header.get("accessors", [])
    corners = [
        sum(accessors[part.get("indices", part["attributes"]["POSITION"])]["count"] for part in mesh["primitives"])
        for mesh in header.get("meshes", [])
    ]
    total = sum(corners[node["mesh"]] for node in nodes if "mesh" in node)
    if not total:
        raise InputError("holds no meshes")
    if max(total, *(accessor["count"] for accessor in accessors)) > 3 * MAX_TRIANGLES or len(nodes) > MAX_OBJECTS:
        raise InputError(f"has over {MAX_TRIANGLES:,} triangles or {MAX_OBJECTS:,} objects")


def _gather(header: dict[str, Any], folder: Path, assets: dict[str, bytes]) -> list[Path]:
    """Load the files that it links to into `assets`."""
    linked = []
    for entry in (*header.get("buffers", []), *header.get("images", [])):
        uri = entry.get("uri", EMBEDDED)
        if uri not in (EMBEDDED, *assets) and not uri.startswith("data:"):
            path = (folder / unquote(uri).replace("\\", "/")).resolve()
            if not (path.is_relative_to(folder.resolve()) and path.is_file()):
                raise InputError(f"links to '{uri[:100]}', which is not a file in or below its folder")
            if path.stat().st_size + sum(map(len, assets.values())) > MAX_BYTES:
                raise InputError(f"its files are larger than {MAX_BYTES // 10**6} MB")
            assets[uri] = path.read_bytes()
            linked.append(path)
    return linked


def _bodies(header: dict[str, Any], assets: dict[str, bytes]) -> list[Body]:
    nodes, materials = header["nodes"], header.get("materials", [])
    # trimesh renames things and drops some of a material's properties: numbers as names lead back to the header.
    numbered = {
        key: [{**entry, "name": str(index)} for index, entry in enumerate(entries)]
        for key, entries in (("nodes", nodes), ("materials", materials))
    }
    scene = trimesh.load_scene(io.StringIO(json.dumps(header | numbered)), "gltf", resolver=assets)  # type: ignore[arg-type]
    parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", [])}
    images = {m.name: m.baseColorTexture for g in scene.geometry.values() if (m := _material_of(g))}

    @cache
    def material(number: str | None) -> Material:
        return _material(materials[int(number)], images[number]) if number else Material((0.6, 0.6, 0.6))

    parts: dict[int, list[tuple[Mesh, bool]]] = {}
    for frame in sorted(scene.graph.nodes_geometry):
        matrix, key = scene.graph[frame]
        geometry = scene.geometry[key]
        if isinstance(geometry, trimesh.Trimesh) and len(geometry.faces):
            number = getattr(_material_of(geometry), "name", None)
            described = materials[int(number)] if number else {}
            mesh = _mesh(geometry, Z_UP @ matrix, material(number), described)
            parts.setdefault(int(str(frame).split("_")[0]), []).append((mesh, _is_glass(described)))
    return [_body(_lineage(index, nodes, parents), parts[index]) for index in sorted(parts)]


def _lineage(index: int, nodes: list[dict[str, Any]], parents: dict[int, int]) -> tuple[str, ...]:
    line = [index]
    while line[-1] in parents and len(line) < 8:
        line.append(parents[line[-1]])
    return tuple(str(nodes[step].get("name", "object"))[:100] for step in line)


def _body(names: tuple[str, ...], parts: list[tuple[Mesh, bool]]) -> Body:
    whole = join([mesh for mesh, _ in parts])
    if not np.isfinite(whole.vertices).all() or not np.isfinite(whole.uv).all():
        raise InputError(f"'{names[0]}' has coordinates that are not numbers")
    clear = np.concatenate([np.full(len(mesh.faces), glass) for mesh, glass in parts])
    solid = Mesh(whole.vertices, whole.faces[~clear], whole.uv[~clear], whole.face_materials[~clear], whole.materials)
    return Body(names, solid, whole.vertices[whole.faces[clear]])


def _material_of(geometry: Any) -> Any:
    return getattr(getattr(geometry, "visual", None), "material", None)


def _is_glass(described: dict[str, Any]) -> bool:
    alpha = described.get("pbrMetallicRoughness", {}).get("baseColorFactor", [1] * 4)[3]
    transmission = described.get("extensions", {}).get("KHR_materials_transmission", {}).get("transmissionFactor", 0)
    return bool(transmission > 0.5 or (described.get("alphaMode") == "BLEND" and alpha < 0.6))


def _material(described: dict[str, Any], image: Any) -> Material:
    """Kept rough, as the layered engine cannot show people in reflections."""
    pbr = described.get("pbrMetallicRoughness", {})
    mapped = "metallicRoughnessTexture" in pbr  # the factors then only scale a map that is not read
    return Material(
        as_color(np.clip(pbr.get("baseColorFactor", [1] * 4)[:3], 0, MAX_ALBEDO)),
        None if image is None else cv2.flip(texture_pixels(image), 0),
        roughness=0.6 if mapped else float(np.clip(pbr.get("roughnessFactor", 1), 0.4, 1)),
        specular=0.3,
        metallic=0.0 if mapped else float(np.clip(pbr.get("metallicFactor", 1), 0, 0.8)),
    )


def _mesh(geometry: trimesh.Trimesh, matrix: np.ndarray, material: Material, described: dict[str, Any]) -> Mesh:
    faces = np.array(geometry.faces[:, :: -1 if np.linalg.det(matrix) < 0 else 1], np.int32)
    uv = getattr(geometry.visual, "uv", None)
    uv = np.zeros((len(geometry.vertices), 2)) if uv is None else np.array(uv)
    texture = described.get("pbrMetallicRoughness", {}).get("baseColorTexture", {})
    if mapping := texture.get("extensions", {}).get("KHR_texture_transform"):
        cos, sin = np.cos(mapping.get("rotation", 0)), np.sin(mapping.get("rotation", 0))
        downward = (uv * (1, -1) + (0, 1)) * mapping.get("scale", 1)  # glTF's v runs down
        uv = (downward @ np.array([[cos, -sin], [sin, cos]]) + mapping.get("offset", 0)) * (1, -1) + (0, 1)
    vertices = transform_points(matrix, np.array(geometry.vertices)).astype(np.float32)
    return Mesh(vertices, faces, uv[faces].astype(np.float32), np.zeros(len(faces), np.int32), (material,))
