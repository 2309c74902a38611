"""The files that ship with OmniFlow for users to start from."""

from importlib.resources import files
from pathlib import Path


def presets() -> dict[str, Path]:
    return _shipped("configs")


def room_templates() -> dict[str, Path]:
    return _shipped("blender_scenes")


def models() -> dict[str, Path]:
    paths = sorted(Path(str(files("configs")), "models").glob("[!_]*.*"))
    return {path.stem: path for path in paths if path.suffix in (".py", ".yaml")}


def _shipped(package: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(str(files(package))).glob("*.yaml"))}
