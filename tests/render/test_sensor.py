import json

import cv2
import numpy as np
import pytest

from omniflow.camera import make_camera
from omniflow.config.generate import Config
from omniflow.config.sensor import SensorSettings
from omniflow.render.sensor import draw_sensor

EFFECTS = list(SensorSettings.model_fields)
CAMERA = make_camera(Config(size=141, lens={"aspect": 1.3, "circle": 1.2}))
GREY = np.full((CAMERA.height, CAMERA.width, 3), 0.18, np.float32)
ROOM = cv2.GaussianBlur(np.random.default_rng(0).random(GREY.shape, np.float32) ** 8 * 2, (0, 0), 1.2)
MIDDLE = np.s_[30:78, 46:94]


def sensor_with(effects, plate=ROOM, seed=0, infrared=False):
    settings = SensorSettings(**{name: name in effects for name in EFFECTS})
    return draw_sensor(settings, CAMERA, plate, infrared, np.random.default_rng(seed))


def picture(effects, plate=ROOM, frame=0, **options):
    return sensor_with(effects, plate, **options).develop(plate, frame)


def test_with_everything_off_the_picture_is_plain_srgb():
    for linear, level in [(0, 0), (0.002, 7), (0.18, 118), (0.5, 188), (1, 255), (1e9, 255), (np.inf, 255), (-1, 0)]:
        developed = picture([], np.full_like(GREY, linear))
        assert developed.dtype == np.uint8 and (developed[CAMERA.valid] == level).all()


@pytest.mark.parametrize("effect", EFFECTS)
def test_each_switch_changes_the_picture_and_no_other_draw(effect):
    others = [name for name in EFFECTS if name != effect]
    plate = ROOM * np.float32([1.3, 1, 0.6])
    assert sensor_with(others, plate).details == {**sensor_with(EFFECTS, plate).details, effect: None}
    assert (picture(others, plate) != picture(EFFECTS, plate)).any()


def test_draws_differ_between_clips_and_repeat_for_a_seed():
    first, second = (json.loads(json.dumps(sensor_with(EFFECTS, seed=seed).details)) for seed in (0, 1))
    assert all(first[name] != second[name] for name in EFFECTS)
    assert (picture(EFFECTS, frame=3) == picture(EFFECTS, frame=3)).all()


@pytest.mark.parametrize("infrared", [False, True])
def test_outside_the_circle_is_black_and_infrared_is_grey(infrared):
    developed = picture(EFFECTS, infrared=infrared)
    assert not developed[~CAMERA.valid].any()
    assert (developed == developed[..., :1]).all() == infrared


def test_the_picture_never_moves_against_the_labels():
    rows, columns = np.mgrid[: CAMERA.height, : CAMERA.width]
    shifts = []
    for seed in range(40):
        x, y = np.random.default_rng(seed).integers([30, 25], [110, 85])
        marked = GREY.copy()
        marked[y - 3 : y + 4, x - 3 : x + 4] = 0.02
        develop = sensor_with(EFFECTS, GREY, seed).develop
        dent = (develop(GREY, 0).astype(float) - develop(marked, 0)).mean(axis=2)
        dent *= dent > 0.2 * dent.max()
        shifts.append([np.average(columns - x, weights=dent), np.average(rows - y, weights=dent)])
    assert np.abs(shifts).max() < 0.1
    assert np.abs(np.mean(shifts, axis=0)).max() < 0.02


def test_exposure_evens_out_rooms_and_leaves_night_darker():
    sunny, normal, night = (picture(["auto_exposure"], ROOM * scale)[MIDDLE].mean() for scale in (100, 1, 0.02))
    assert sunny == pytest.approx(normal, abs=0.5) and 100 < normal < 170
    assert 0.5 * normal < night < 0.85 * normal


def test_white_balance_takes_out_most_of_a_lamps_colour():
    tungsten = GREY * np.float32([1.9, 0.8, 0.2])
    casts = [np.ptp(picture(effects, tungsten)[50, 70].astype(int)) for effects in ([], ["white_balance"])]
    assert casts[1] < casts[0] / 3


def test_vignetting_darkens_the_rim_only():
    developed = picture(["vignetting"], GREY)
    assert developed[54, 70, 0] == 118 and developed[54, 10, 0] < 114


def test_noise_has_the_recorded_strength_and_is_worse_at_night():
    sigmas = []
    for plate in GREY, GREY / 50:
        sensor = sensor_with(["noise"], plate)
        grain = sensor.develop(GREY, 0)[CAMERA.valid].astype(float) - 118
        sigmas.append(sensor.details["noise"]["sigma"])
        assert abs(grain.mean()) < 0.1 * sigmas[-1]
        assert grain.mean(axis=1).std() == pytest.approx(sigmas[-1], rel=0.15)
    assert sigmas[1] > 3 * sigmas[0]


def test_one_frames_noise_is_no_shifted_copy_of_anothers():
    first, second = (np.fft.fft2(picture(["noise"], GREY, frame)[MIDDLE][..., 1] - 118.0) for frame in (0, 1))
    assert np.fft.ifft2(first * second.conj()).real.max() < 0.2 * np.fft.ifft2(first * first.conj()).real.max()
