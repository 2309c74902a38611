"""Labelled ceiling-fisheye video for people who have no labelled footage."""
