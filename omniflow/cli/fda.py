"""`omniflow fda`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from omniflow.errors import InputError

_BETAS = (0, 0.01, 0.02, 0.05)
_MOST_BETAS = 16


def fda(
    data: Path,
    /,
    *,
    target: Path,
    beta: Annotated[list[float] | None, Parameter(consume_multiple=True)] = None,
    out: Path = Path("fda.jpg"),
) -> None:
    """Preview Fourier domain adaptation: a few rendered frames at several betas, beside the real frames.

    Parameters
    ----------
    data
        A data set with pictures.
    target
        Unlabelled real frames: a video, a folder of pictures or videos, or a data set.
    beta
        One or more shares of the spectrum to swap, from 0 (only the mean colour) to 0.12. Default: 0 0.01 0.02 0.05.
    out
        A new .jpg or .png file.
    """
    from omniflow.dataset.files import replace_file
    from omniflow.dataset.pictures import encode_picture
    from omniflow.learn.fda.preview import preview
    from omniflow.viewer.save import SHEETS

    if out.suffix.lower() not in SHEETS:
        raise InputError(f"{out}: the name must end in .jpg or .png")
    if out.exists():
        raise InputError(f"{out}: already exists; name a new file with --out")
    if len(beta or ()) > _MOST_BETAS:
        raise InputError(f"--beta: at most {_MOST_BETAS} fit in one picture")
    picture = preview(data, target, beta or _BETAS)
    out.parent.mkdir(parents=True, exist_ok=True)
    replace_file(out, encode_picture(picture, SHEETS[out.suffix.lower()]))
    print(f"Wrote {out}")
