"""Meshes, materials and lights as plain arrays, read alike by Blender and the ray caster."""
