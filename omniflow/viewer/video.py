"""MP4 and GIF files that browsers play."""

import io
import tempfile
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image


def mp4_bytes(pictures: Iterable[np.ndarray], fps: float) -> bytes:
    """H.264 in yuv420p, with the index first. Every picture is scaled to the size of the first."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "video.mp4")  # FFmpeg opens it again by name to move the index
        write_mp4(file, pictures, fps)
        return file.read_bytes()


def write_mp4(file: Path, pictures: Iterable[np.ndarray], fps: float) -> None:
    with av.open(str(file), "w", options={"movflags": "faststart"}) as container:
        options = {"crf": "20", "preset": "veryfast"}
        stream = container.add_stream("libx264", Fraction(fps).limit_denominator(1001), options)
        stream.pix_fmt = "yuv420p"
        for count, picture in enumerate(pictures):
            even = np.pad(picture, [(0, picture.shape[0] % 2), (0, picture.shape[1] % 2), (0, 0)], mode="edge")
            if count == 0:
                stream.height, stream.width = even.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(even, format="rgb24")))
        container.mux(stream.encode())


def gif_bytes(pictures: Iterable[np.ndarray], fps: float) -> bytes:
    # GIF counts hundredths of a second, and browsers slow down any delay under two. So round the times, not the
    # delays, and above 50 fps leave frames out.
    frames, times, count = [], [-2], 0
    for count, picture in enumerate(pictures, 1):
        if (time := round(100 * (count - 1) / fps)) >= times[-1] + 2:
            frames.append(Image.fromarray(picture).quantize(256, Image.Quantize.FASTOCTREE))
            times.append(time)
    delays = 10 * np.maximum(np.diff([*times[1:], round(100 * count / fps)]), 2)
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=delays.tolist(), loop=0)
    return file.getvalue()
