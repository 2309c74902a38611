import csv
import json

import pytest
from real_sets import main_returning
from small_sets import ceiling_camera, empty_room, small_frames

from omniflow.dataset.pictures import encode_picture

CLIPS = ("walk/anna_lab", "walk/ben_lab", "upbendfrmknees/ben_lab")


@pytest.fixture
def omnilab(tmp_path):
    root, camera = tmp_path / "download", ceiling_camera(96)
    (root / "annotations_final").mkdir(parents=True)
    for index, name in enumerate(CLIPS):
        (folder := root / "rawframes" / name).mkdir(parents=True)
        coco = {"images": [], "annotations": []}
        for frame, (labels, rgb) in enumerate(small_frames(camera, empty_room(camera)[1], 2 * index)):
            (folder / f"{frame}.png").write_bytes(encode_picture(rgb, "png"))
            coco["images"].append({"id": frame, "file_name": f"{frame}.png"})
            coco["annotations"].append({"image_id": frame, "keypoints": labels.keypoints.ravel().tolist()})
        (root / "annotations_final" / f"{name.replace('/', '_')}.json").write_text(json.dumps(coco))
    return root


def study(omnilab, out, *more):
    main_returning("study", "--omnilab", omnilab, "--out", out, "--motion", "builtin", "--epochs", 1, *more)
    with (out / "runs" / "comparison.csv").open() as table:
        return list(csv.DictReader(table))


def test_one_command_makes_only_the_data_that_it_needs_and_tests_on_the_footage(omnilab, tmp_path):
    (row,) = study(omnilab, tmp_path / "out", "--models", "posec3d_cpu", "--clips", 20)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["omnilab", "runs", "study_keypoints"]
    assert 0 <= float(next(value for heading, value in row.items() if "omnilab" in heading)) <= 1


def test_one_models_setting_does_not_reach_the_adapted_one(tmp_path):
    changes = ["--adapt-to", "anna", "--models", "skeleton_svm", "--set", "skeleton_svm.frames=3"]
    with pytest.raises(SystemExit, match="no_footage"):  # the step after the models are read
        main_returning("study", "--omnilab", tmp_path / "no_footage", "--out", tmp_path / "out", *changes)


@pytest.mark.long
def test_the_whole_study_with_adaptation(omnilab, tmp_path):
    rows = study(
        omnilab, tmp_path / "out", "--clips", 20, "--adapt-to", "anna", "--set", "model.backbone.pretrained=null"
    )
    assert len(rows) == 5
    assert all(value for row in rows for heading, value in row.items() if "omnilab" in heading)
