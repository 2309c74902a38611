"""MMAction2's modules, with all of its parts registered."""

import importlib


def import_mmaction(module):
    importlib.import_module("omniflow.learn.networks.compatibility")
    importlib.import_module("mmaction.utils").register_all_modules()
    return importlib.import_module(f"mmaction.{module}")
