"""Where downloads and one-time builds are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from omniflow.home import expanded


def cache_folder() -> Path:
    """`OMNIFLOW_CACHE`, or else the user's cache folder. It may not exist yet."""
    return expanded(os.environ.get("OMNIFLOW_CACHE") or user_cache_path("omniflow"))
