"""Blender objects made from our plain arrays."""

import bpy
import numpy as np
from mathutils import Matrix, Vector

from omniflow.geometry.lights import Bulb, Light, Panel
from omniflow.geometry.mesh import Material, Mesh
from omniflow.render.cycles_lens import CyclesLens

_OPENCV_TO_BLENDER = np.diag([1.0, -1.0, -1.0, 1.0])


def add_mesh(name: str, mesh: Mesh) -> bpy.types.Object:
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(mesh.vertices))
    data.loops.add(mesh.faces.size)
    data.polygons.add(len(mesh.faces))
    data.loops.foreach_set("vertex_index", mesh.faces.astype(np.int32).ravel())
    data.polygons.foreach_set("loop_start", np.arange(0, mesh.faces.size, 3, dtype=np.int32))
    data.polygons.foreach_set("material_index", mesh.face_materials.astype(np.int32))
    data.uv_layers.new().uv.foreach_set("vector", mesh.uv.astype(np.float32).ravel())
    for material in mesh.materials:
        data.materials.append(_material(material))
    set_vertices(data, mesh.vertices)
    return link(name, data)


def set_vertices(data: bpy.types.Mesh, vertices: np.ndarray) -> None:
    data.attributes["position"].data.foreach_set("vector", vertices.astype(np.float32).ravel())
    data.update()


def link(name: str, data: bpy.types.ID) -> bpy.types.Object:
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def add_light(light: Light) -> bpy.types.Object:
    """Strengths follow Cycles: a lamp of W watts has a radiance of W / (pi * area)."""
    if isinstance(light, Panel):
        data = bpy.data.lights.new("panel", "AREA")
        data.shape = "RECTANGLE"
        data.size, data.size_y = np.linalg.norm(light.edge_u), np.linalg.norm(light.edge_v)
        power = np.multiply(light.radiance, np.pi * data.size * data.size_y)
        u, v = light.edge_u / data.size, light.edge_v / data.size_y
        matrix = Matrix.Translation(light.centre) @ Matrix(np.c_[u, -v, -np.cross(u, v)].tolist()).to_4x4()
    elif isinstance(light, Bulb):
        data = bpy.data.lights.new("bulb", "POINT")
        data.shadow_soft_size, data.use_soft_falloff = light.radius, False
        power = np.multiply(light.intensity, 4 * np.pi)
        matrix = Matrix.Translation(light.centre)
    else:
        data = bpy.data.lights.new("sun", "SUN")
        data.angle = light.angle
        power = np.array(light.irradiance)
        matrix = Vector(light.direction).to_track_quat("Z", "Y").to_matrix().to_4x4()
    data.energy = power.max()
    data.color = power / max(power.max(), 1e-12)
    item = link(data.name, data)
    item.matrix_world = matrix
    item.visible_camera = False
    return item


def add_camera(lens: CyclesLens, pose: np.ndarray) -> None:
    data = bpy.data.cameras.new("camera")
    data.type, data.panorama_type = "PANO", "FISHEYE_LENS_POLYNOMIAL"
    data.sensor_fit, data.sensor_width = "HORIZONTAL", 1.0
    data.fisheye_fov = 2 * lens.max_angle
    for power, k in enumerate((0.0, *lens.k)):
        setattr(data, f"fisheye_polynomial_k{power}", -k)
    data.shift_x = 0.5 - (lens.centre[0] + 0.5) / lens.width
    data.shift_y = (lens.centre[1] + 0.5) / lens.height - 0.5
    data.clip_start, data.clip_end = 1e-3, 1e3
    scene = bpy.context.scene
    scene.camera = link("camera", data)
    scene.camera.matrix_world = Matrix((pose @ _OPENCV_TO_BLENDER).tolist())
    scene.render.resolution_x, scene.render.resolution_y = lens.width, lens.height


def _material(description: Material) -> bpy.types.Material:
    material = bpy.data.materials.new("material")
    material.use_nodes = True
    material.cycles.emission_sampling = "NONE"
    nodes, links = material.node_tree.nodes, material.node_tree.links
    nodes.clear()
    if description.glow:
        shader = nodes.new("ShaderNodeEmission")
        shader.inputs["Strength"].default_value = description.glow
    elif description.specular or description.metallic:
        shader = nodes.new("ShaderNodeBsdfPrincipled")
        shader.distribution = "GGX"
        shader.inputs["Roughness"].default_value = description.roughness
        shader.inputs["Specular IOR Level"].default_value = description.specular
        shader.inputs["Metallic"].default_value = description.metallic
    else:
        shader = nodes.new("ShaderNodeBsdfDiffuse")
    links.new(shader.outputs[0], nodes.new("ShaderNodeOutputMaterial").inputs["Surface"])
    if description.texture is None:
        shader.inputs[0].default_value = (*description.color, 1.0)
        return material
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = _image(description.texture)
    tint = nodes.new("ShaderNodeVectorMath")
    tint.operation = "MULTIPLY"
    tint.inputs[1].default_value = description.color
    links.new(texture.outputs["Color"], tint.inputs[0])
    links.new(tint.outputs[0], shader.inputs[0])
    return material


def _image(texture: np.ndarray) -> bpy.types.Image:
    height, width = texture.shape[:2]
    pixels = np.ones((height, width, 4), np.float32)
    pixels[..., :3] = texture / np.float32(255)
    image = bpy.data.images.new("texture", width, height)
    image.pixels.foreach_set(pixels.ravel())
    return image
