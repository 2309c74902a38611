import os
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from omniflow.errors import InputError
from omniflow.people import bodies
from omniflow.people.cutting import borders, cut
from omniflow.people.decimation import decimate

PREPARE = """
import sys
from omniflow.people.bodies import body_model
print(len(body_model().faces), "torch" in sys.modules)
"""


def test_racing_processes_mend_a_damaged_cache_without_importing_torch(tmp_path):
    whole, folder = bodies.prepare_bodies(), tmp_path / "café cache"
    folder.mkdir()
    (folder / whole.name).write_bytes(whole.read_bytes()[:100_000])
    options = {"env": os.environ | {"OMNIFLOW_CACHE": str(folder)}, "stdout": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen([sys.executable, "-c", PREPARE], **options) for _ in range(3)]
    assert {racer.communicate()[0].strip() for racer in racers} == {f"{len(bodies.body_model().faces)} False"}
    assert [path.name for path in folder.glob("*.npz")] == [whole.name]
    assert sum(path.stat().st_size for path in folder.iterdir()) < 5e6
    with np.load(whole) as first, np.load(folder / whole.name) as second:
        np.testing.assert_allclose(first["shapes"], second["shapes"], atol=1e-6)
        np.testing.assert_array_equal(first["faces"], second["faces"])


def test_a_cache_that_cannot_be_written_names_the_way_out(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("OMNIFLOW_CACHE", str(tmp_path / "file" / "cache"))
    with pytest.raises(InputError, match="OMNIFLOW_CACHE"):
        bodies.prepare_bodies()


@pytest.mark.long
def test_assets_are_read_as_anny_reads_them(tmp_path):
    script = """
import anny, numpy as np
from omniflow.conventions import KEYPOINTS
from omniflow.people.makehuman import MakeHuman
model = anny.Anny(rig="cmu_mb", topology="makehuman-full", phenotypes="all", phenotype_blendshapes="original",
                  skinning_method="lbs")
ours = MakeHuman()
names, parents, joints, _ = ours.bones("cmu_mb")
assert names == list(model.bone_labels) and parents == list(model.bone_parents)
np.testing.assert_allclose(ours.vertices, model.template_vertices, atol=1e-6)
np.testing.assert_allclose(joints @ ours.vertices, model.template_bone_heads, atol=1e-6)
np.testing.assert_allclose(ours.keypoint_regressor(),
                           anny.KeypointsRegressor.coco(model, list(KEYPOINTS)).regression_weights, atol=1e-6)
shape = ours.target("macrodetails/african-female-old")
assert min(np.abs(theirs.numpy() - shape).max() for theirs in model.blendshapes) < 1e-6
"""
    environment = {"ANNY_CACHE_DIR": str(tmp_path)} | os.environ
    assert subprocess.run([sys.executable, "-c", script], env=environment, check=False).returncode == 0


def test_decimation_keeps_a_closed_surface_and_spends_faces_where_asked():
    ball = trimesh.creation.icosphere(3)
    faces = decimate(ball.vertices, np.array(ball.faces), np.where(ball.vertices[:, 2] > 0, 0.1, 0.3), 400)
    reduced = trimesh.Trimesh(ball.vertices, faces)
    assert len(faces) == 400
    assert reduced.is_watertight and reduced.is_winding_consistent and reduced.volume > 0.9 * ball.volume
    assert (reduced.triangles_center[:, 2] > 0).mean() > 0.75


@given(st.integers(0, 10_000))
def test_cuts_leave_a_closed_surface_with_every_face_on_one_side(seed):
    ball, rng = trimesh.creation.icosphere(2), np.random.default_rng(seed)
    values = np.c_[ball.vertices @ rng.normal(size=(3, 2)) + rng.normal(0, 0.1, 2), ball.vertices]
    faces = np.array(ball.faces)
    for column in (0, 1):
        values, faces = cut(values, faces, column)
    pieces = trimesh.Trimesh(values[:, 2:], faces, process=False)
    assert pieces.is_watertight and pieces.is_winding_consistent
    assert pieces.area == pytest.approx(ball.area)
    assert not ((values[faces, :2].min(1) < 0) & (values[faces, :2].max(1) > 0)).any()
    above = values[faces, 0].sum(1) > 0
    higher, corner, lower = borders(faces, above.astype(int))
    assert above[higher].all() and not above[lower].any()
    assert (values[faces[higher, corner], 0] == 0).all() and (values[faces[higher, (corner + 1) % 3], 0] == 0).all()
