"""Exact labels, from one ray through each pixel centre."""
