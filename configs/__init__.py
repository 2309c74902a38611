"""Presets of `omniflow generate`. The folder is a package so that it ships in the wheel."""
