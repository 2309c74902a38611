"""From linear light to 8-bit grey levels: the part of the sensor that is the same in every frame.

Each step gives the same bits for a part of the picture as for the whole: OpenCV's filters run on integers, with
weights that are multiples of 1/64. All filters are symmetric, so nothing moves against the labels.
"""

import cv2
import numba
import numpy as np

from omniflow.camera import Camera
from omniflow.render.sensor_effects import MIDDLE_GREY, Effects, ToneCurve, Vignetting
from omniflow.render.sensor_meter import LUMINANCE, Reading, luminance

_WHITE = 16384  # in the tone table, which so holds two stops of highlights
_TABLE_END = 65535


class Picture:
    def __init__(self, effects: Effects, camera: Camera, reading: Reading, infrared: bool) -> None:
        self._effects, self._infrared = effects, infrared
        off_axis = np.arccos(camera.rays[..., 2].astype(np.float32)) / np.float32(camera.lens.max_angle)
        passed = _passed_light(effects.vignetting, off_axis) * camera.valid
        size = (camera.width, camera.height)
        gain = passed * cv2.resize(_local_gain(reading, effects.tone_curve.evening_out), size)
        colour = np.ones(3) if infrared else np.array(effects.white_balance.gains)
        colour = colour * effects.auto_exposure.gain * _WHITE
        self._gain = cv2.merge([gain * np.float32(channel) for channel in colour])
        self._glare = cv2.resize(self._sensed(_glare(reading, effects.softness.glare)), size) * self._gain
        self._tones = _tone_table(effects.tone_curve)
        centre = effects.softness.centre
        self._soft = _in_64ths(centre + (1 - centre) * np.minimum(off_axis, 1) ** 2)
        self._crisp = 1 - self._soft

    def expose(self, linear: np.ndarray) -> np.ndarray:
        """(H, W, 3) uint8."""
        softness, sharpening = self._effects.softness, self._effects.sharpening
        light = np.ascontiguousarray(self._sensed(linear), np.float32)
        levels = _toned(light.ravel(), self._gain.ravel(), self._glare.ravel(), self._tones)
        # Detail lies in brightness alone, as in video. Blurring linear light would grow bright things past their masks.
        grey = detail = cv2.cvtColor(levels.reshape(light.shape), cv2.COLOR_RGB2GRAY)
        if softness.sigma:
            detail = cv2.blendLinear(detail, _blur(detail, softness.sigma), self._crisp, self._soft)
        if amount := float(_in_64ths(np.array(sharpening.amount))):
            detail = cv2.addWeighted(detail, 1 + amount, _blur(detail, sharpening.sigma), -amount, 0)
        saturation = np.float32(self._effects.tone_curve.saturation)
        return _coloured(detail.ravel(), levels, grey.ravel(), saturation).reshape(light.shape)

    def _sensed(self, linear: np.ndarray) -> np.ndarray:
        if not self._infrared:
            return linear
        grey = linear[..., 0] * LUMINANCE[0] + linear[..., 1] * LUMINANCE[1] + linear[..., 2] * LUMINANCE[2]
        return cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)


@numba.njit(cache=True)
def _toned(light: np.ndarray, gain: np.ndarray, glare: np.ndarray, tones: np.ndarray) -> np.ndarray:
    entries, levels = np.empty(len(light), np.uint16), np.empty(len(light), np.uint8)
    for i in range(len(light)):  # apart from the look-up, so that it compiles to vector instructions
        exposed = light[i] * gain[i] + glare[i] + np.float32(0.5)
        entries[i] = np.int32(np.minimum(exposed, np.float32(_TABLE_END))) if exposed > 0 else 0
    for i in range(len(light)):
        levels[i] = tones[entries[i]]
    return levels


@numba.njit(cache=True)
def _coloured(detail: np.ndarray, levels: np.ndarray, grey: np.ndarray, saturation: np.float32) -> np.ndarray:
    """The brightness of `detail`, with the colour by which `levels` differ from `grey`."""
    mixed = np.empty_like(levels)
    for pixel in range(len(grey)):
        for channel in range(3):
            colour = saturation * (np.float32(levels[3 * pixel + channel]) - np.float32(grey[pixel]))
            mixed[3 * pixel + channel] = min(max(np.int32(detail[pixel] + colour + np.float32(0.5)), 0), 255)
    return mixed


def _passed_light(vignetting: Vignetting, off_axis: np.ndarray) -> np.ndarray:
    passed = 1 - np.float32(vignetting.falloff) * np.minimum(off_axis, 1) ** 2
    if vignetting.rim:
        passed *= np.clip((1 - off_axis) / np.float32(vignetting.rim), 0.2, 1) ** 2
    return passed


def _local_gain(reading: Reading, strength: float) -> np.ndarray:
    """Lifts the room's dark side and holds back its bright side, so broadly that no object shows in it."""
    stops = np.log2(np.clip(luminance(reading.thumbnail) / reading.brightness, 1 / 16, 8))
    weight = reading.inside.astype(np.float32)
    broad = _spread(stops * weight, 0.06) / (_spread(weight, 0.06) + 1e-4)
    return np.exp2(-strength * broad).astype(np.float32)


def _glare(reading: Reading, share: float) -> np.ndarray:
    """Light from the room's windows and lamps, scattered in the lens."""
    white = reading.brightness / MIDDLE_GREY
    highlights = np.clip(reading.thumbnail - white, 0, 12 * white)
    return (share * (0.6 * _spread(highlights, 0.008) + 0.4 * _spread(highlights, 0.04))).astype(np.float32)


def _spread(thumbnail: np.ndarray, share_of_side: float) -> np.ndarray:
    return cv2.GaussianBlur(thumbnail, (0, 0), share_of_side * max(thumbnail.shape[:2]))


def _tone_table(curve: ToneCurve) -> np.ndarray:
    light = np.arange(_TABLE_END + 1) / _WHITE
    knee = 1 - curve.shoulder
    rolled = np.minimum(light, knee)
    if curve.shoulder:
        rolled += curve.shoulder * np.tanh(np.maximum(light - knee, 0) / curve.shoulder)
    level = np.where(rolled <= 0.0031308, 12.92 * rolled, 1.055 * rolled ** (1 / 2.4) - 0.055)  # sRGB
    level += curve.contrast * level * (1 - level) * (2 * level - 0.9)  # an S through middle grey
    return np.rint(255 * (curve.black + (1 - curve.black) * level)).astype(np.uint8)


def _in_64ths(weight: np.ndarray) -> np.ndarray:
    return np.rint(weight * 64) / 64


def _reach(sigma: float) -> int:
    return int(np.ceil(2 * sigma))


def _blur(levels: np.ndarray, sigma: float) -> np.ndarray:
    side = 2 * _reach(sigma) + 1
    return cv2.GaussianBlur(levels, (side, side), sigma)
