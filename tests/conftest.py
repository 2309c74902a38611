import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real files, which are not part of the project."""
    folder = os.environ.get("OMNIFLOW_TEST_DATA")
    if not folder:
        pytest.skip("OMNIFLOW_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def tracer():
    from omniflow.render.cycles import CyclesTracer

    return CyclesTracer("cpu", threads=2)
