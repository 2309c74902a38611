"""Procedural rooms: shells, furniture, textures, layout and light."""
