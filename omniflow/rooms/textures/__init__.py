"""Procedural textures, as (h, w, 3) uint8 sRGB images, and users' own."""
