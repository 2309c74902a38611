"""MMAction2 1.2.0's wheel imports a module that it does not ship, so that is stubbed first."""

import importlib
import sys
from types import ModuleType


def import_mmaction(module):
    stub = ModuleType("mmaction.models.localizers.drn.drn")
    stub.DRN = None
    sys.modules.setdefault(stub.__name__, stub)
    importlib.import_module("mmaction.utils.dependency").WITH_MULTIMODAL = False
    importlib.import_module("mmaction.utils").register_all_modules()
    return importlib.import_module(f"mmaction.{module}")
