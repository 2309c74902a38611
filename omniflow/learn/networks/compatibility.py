"""Makes the MMAction2 1.2.0 wheel importable. Import this before `mmaction.models`."""

import sys
import warnings
from types import ModuleType

import mmaction.utils.dependency

# The wheel imports this localizer, but does not ship it.
_missing = ModuleType("mmaction.models.localizers.drn.drn")
vars(_missing)["DRN"] = None
sys.modules.setdefault(_missing.__name__, _missing)

warnings.filterwarnings("ignore", "Fail to import ``MultiScaleDeformableAttention")  # no network of ours has one

# With transformers installed, it would import its vision-language models, which need timm.
mmaction.utils.dependency.WITH_MULTIMODAL = False
