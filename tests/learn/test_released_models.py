from pathlib import Path

import numpy as np
from small_sets import write_small_set

from omniflow.learn.examples import read_examples
from omniflow.learn.model import load_model


def test_a_model_file_of_version_1_gives_the_scores_that_it_gave(tmp_path):
    """A fusion of a tiny PoseC3D, both C3Ds, the SVM and silhouettes, as 0.2.0 wrote it. Never write it anew."""
    model = load_model(Path(__file__).with_name("version_1.safetensors"), "cpu")
    examples = read_examples(write_small_set(tmp_path, clips=3, frames=6, size=64, clips_per_room=6))
    assert model.classes.names == ("drinking", "fall_on_face", "walk")
    then = [[0.2423, 0.2234, 0.5342], [0.5089, 0.2629, 0.2282], [0.266, 0.5117, 0.2223]]
    assert np.allclose(model.scores([example.subject for example in examples]), then, atol=1e-3)
