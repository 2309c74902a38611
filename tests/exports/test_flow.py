import cv2
import numpy as np
import pytest
from small_sets import write_small_set
from torchvision.datasets import KittiFlow, Sintel

from omniflow import Dataset
from omniflow.config.storage import StorageSettings
from omniflow.conventions import SPLITS
from omniflow.exports.flow_benchmarks import encode_kitti, write_flo


def pairs_of(data, split):
    return [(clip, clip[i], clip[i + 1]) for clip in data if clip.split == split for i in range(len(clip) - 1)]


def read_image(path):
    return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)


@pytest.mark.parametrize("split", SPLITS)
def test_sintel_round_trips_exactly(data, export, split):
    out, _ = export(data, "sintel")
    read = list(Sintel(out / split, pass_name="both"))  # it lists scenes in no fixed order
    assert len(read) == 2 * len(pairs_of(data, split))
    for clip, first, second in pairs_of(data, split):
        found = [sample for sample in read if np.array_equal(sample[0], first.rgb)]
        assert len(found) == 2
        for _, after, flow in found:
            np.testing.assert_array_equal(after, second.rgb)
            np.testing.assert_array_equal(flow.transpose(1, 2, 0), first.flow_forward)
        for kind, mask in ("occlusions", first.occluded_forward), ("invalid", ~clip.camera.valid):
            path = out / split / "Sintel/training" / kind / clip.name / f"frame_{first.index + 1:04}.png"
            np.testing.assert_array_equal(read_image(path), mask * 255)


def test_sintel_can_mark_the_corners_unknown_and_links_png_frames(tmp_path, export):
    data = Dataset(write_small_set(tmp_path / "set", 1, 2, storage=StorageSettings(rgb="png")))
    out = export(data, "sintel", mark_unknown=True)[0] / "train"
    np.testing.assert_array_equal(Sintel(out)[0][2][0] > 1e9, ~data[0].camera.valid)
    assert (out / "Sintel/training/final/000000/frame_0001.png").samefile(data[0][0].rgb_path)


@pytest.mark.parametrize("split", SPLITS)
def test_kitti_round_trips_to_half_a_step(data, export, split):
    out, _ = export(data, "kitti")
    for (clip, first, second), sample in zip(pairs_of(data, split), KittiFlow(out / split), strict=True):
        before, after, flow, valid = sample
        np.testing.assert_array_equal([before, after], [first.rgb, second.rgb])
        np.testing.assert_array_equal(valid, clip.camera.valid)
        np.testing.assert_allclose(flow.transpose(1, 2, 0)[valid], first.flow_forward[valid], atol=1 / 128 + 1e-6)
        matched = read_image(out / split / f"KittiFlow/training/flow_noc/{clip.name}_{first.index:06}_10.png")
        np.testing.assert_array_equal(matched[..., 0], valid & ~first.occluded_forward)


def test_kitti_drops_and_counts_vectors_that_do_not_fit():
    flow = np.float32([[[511.9, -512], [512, 0], [0, -513], [900, 900]]])
    image, lost = encode_kitti(flow, np.array([[True, True, True, False]]))
    assert image.tolist() == [[[65530, 0, 1], [0, 0, 0], [0, 0, 0], [0, 0, 0]]] and lost == 2


@pytest.mark.parametrize("moving", [(), (0,), (-1,), (511, 512, 2000)])
def test_a_flo_file_with_stretches_of_zeros_has_every_byte(tmp_path, moving):
    flow = np.zeros((37, 71, 2), np.float32)
    flow.reshape(-1, 2)[list(moving)] = (0, -2.5)
    write_flo(tmp_path / "flow.flo", flow)
    assert (tmp_path / "flow.flo").read_bytes() == b"PIEH" + np.int32([71, 37]).tobytes() + flow.tobytes()


def test_kitti_takes_the_dense_flow_of_real_footage(real_footage, export):
    out, clip = export(real_footage, "kitti")[0], real_footage[0]
    _, _, flow, valid = KittiFlow(out / clip.split)[0]
    np.testing.assert_array_equal(valid, clip.camera.valid)
    np.testing.assert_array_equal(flow.transpose(1, 2, 0)[valid], clip[0].flow_forward[valid])


def test_real_flow_files_are_written_back_unchanged(real_data, tmp_path):
    write_flo(tmp_path / "copy.flo", cv2.readOpticalFlow(str(real_data / "flow/middlebury.flo")))
    assert (tmp_path / "copy.flo").read_bytes() == (real_data / "flow/middlebury.flo").read_bytes()
    real = read_image(real_data / "flow/kitti/flow_gt.png")
    valid = real[..., 0] > 0
    image, lost = encode_kitti((real[..., :0:-1].astype(np.float32) - 32768) / 64, valid)
    np.testing.assert_array_equal(image, real[..., ::-1] * valid[..., None])
    assert not lost
