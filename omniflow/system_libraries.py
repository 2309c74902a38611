"""What an install may lack: the Linux libraries that Blender and OpenCV need, and the `train` extra.

This file imports nothing from the project: the set-up script runs it before anything is installed, to learn which
packages are missing.
"""

import ctypes
import shlex
import sys

DEBIAN_PACKAGES = {
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11.so.6": "libx11-6",
    "libXext.so.6": "libxext6",
    "libXrender.so.1": "libxrender1",
    "libXfixes.so.3": "libxfixes3",
    "libXi.so.6": "libxi6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libSM.so.6": "libsm6",
    "libICE.so.6": "libice6",
}
INSTALL_LINE = f"sudo apt-get update && sudo apt-get install -y {' '.join(DEBIAN_PACKAGES.values())}"
TRAIN_MODULES = ("huggingface_hub", "mmaction", "mmcv", "mmengine", "safetensors", "sklearn", "torchvision")


def explain(error: ImportError) -> str | None:
    """What to tell the user, if the error comes from a missing system library or extra."""
    if isinstance(error, ModuleNotFoundError) and (module := str(error.name).partition(".")[0]) in TRAIN_MODULES:
        pip = f"{shlex.quote(sys.executable)} -m pip install"
        # pip finds the installed OmniFlow, and adds only what its extra lists.
        return f"this command needs the `train` extra ({module} is missing). Run:\n  {pip} 'omniflow[train]'"
    library, found, _ = str(error.__cause__ or error).partition(": cannot open shared object file")
    if not found:
        return None
    return f"the system library {library} is missing. On Debian or Ubuntu, install it with:\n  {INSTALL_LINE}"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__" and sys.platform == "linux":
    print(*(package for library, package in DEBIAN_PACKAGES.items() if not _loads(library)))
