"""`omniflow view`."""

import contextlib
import os
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from omniflow.errors import InputError


def view(
    folder: Path,
    /,
    *,
    port: Annotated[int | None, Parameter(validator=validators.Number(gte=0, lte=65535))] = None,
    browser: bool = True,
    save: Path | None = None,
    clip: list[int] | None = None,
    action: str | None = None,
    split: str | None = None,
    layers: str | None = None,
    size: Annotated[int | None, Parameter(validator=validators.Number(gte=32, lte=2048))] = None,
) -> None:
    """Browse a data set, or save a contact sheet or a video.

    Parameters
    ----------
    folder
        The data set.
    port
        The port on 127.0.0.1. Default: 8360, or any free one if that is taken.
    browser
        Open the page, where there is a desktop.
    save
        Write this file instead: a contact sheet (.jpg, .png) or a video (.mp4, .gif).
    clip
        A clip's number. Repeat the flag to save several. Default: a spread of 24 for a sheet, and 4 for a video.
    action
        Only the clips of this action.
    split
        Only the clips of this split.
    layers
        Any of flow_forward, flow_backward, occluded_forward, occluded_backward, instances, classes, depth, boxes and
        skeletons, with commas between them; or none. Default: skeletons,boxes.
    size
        The saved frames' size in pixels.
    """
    from urllib.parse import urlencode

    from omniflow.viewer.painter import parse_layers

    chosen = parse_layers("skeletons,boxes" if layers is None else layers)
    if save:
        from omniflow.viewer.save import save_picture_or_video

        save_picture_or_video(folder, save, chosen, size, clip or (), action, split)
        print(f"Wrote {save}")
        return
    if size:
        raise InputError("--size: needs --save; the page draws frames at the size of its window")

    from omniflow.viewer.server import open_server

    start = {"clip": clip[0] if clip else None, "action": action, "split": split, "layers": layers and ",".join(chosen)}
    fragment = urlencode({name: value for name, value in start.items() if value is not None})
    with open_server(folder, port) as server, contextlib.suppress(KeyboardInterrupt):
        url = server.url + (fragment and f"#{fragment}")
        print(f"Viewing {folder} at {url}  (Ctrl-C stops it)")
        print(f"From another machine, first: ssh -L {server.server_port}:127.0.0.1:{server.server_port} THIS_MACHINE")
        sys.stdout.flush()
        # With no desktop, Python would start a text browser in this terminal.
        if browser and (sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}):
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.serve_forever()
