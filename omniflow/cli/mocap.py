"""`omniflow mocap`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter, validators

from omniflow.cli import flags
from omniflow.errors import InputError

if TYPE_CHECKING:
    from omniflow.config.generate import Config

app = App(name="mocap", help="Fetch, list and preview motion capture.")

Actions = Annotated[str | None, Parameter(help="Only these, such as walk,fall_on_face.")]
ConfigFile = Annotated[str | None, Parameter(help="A YAML file or a preset, as for `omniflow generate`.")]
Assignments = Annotated[
    flags.Assignments, Parameter(help="KEY=VALUE for any key of the config, such as mocap.proxies=true.")
]
_SHEETS = {".jpg": "jpg", ".jpeg": "jpg", ".png": "png"}


@app.command
def fetch(*, actions: Actions = None, config: ConfigFile = None, assignments: Assignments = None) -> None:
    """Download the catalogue's CMU trials. Those already in the cache are kept."""
    from omniflow.motion.fetch import trial_folder
    from omniflow.motion.library import MotionLibrary

    settings = _settings("cmu", actions, config, assignments)
    library = MotionLibrary(settings, check=False)
    print(f"{len(library.files)} trials are in {trial_folder(settings.mocap)}. Use them with --motion cmu.")


@app.command(name="list")
def list_takes(
    source: str = "cmu", /, *, actions: Actions = None, config: ConfigFile = None, assignments: Assignments = None
) -> None:
    """Count each action's takes and performers in each split.

    Parameters
    ----------
    source
        cmu (the catalogue: nothing is downloaded), builtin, or a BVH file or folder.
    """
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from omniflow.conventions import SPLITS

    labels, shown = _holdings(_settings(source, actions, config, assignments))
    table = Table("action", *SPLITS, box=None)
    for action in dict.fromkeys(action for split in SPLITS for action in shown[split]):
        cells = [action]
        for split in SPLITS:
            takes = Counter(performer for name, performer, where in labels if (name, where) == (action, split))
            cells.append(f"{takes.total()} by {len(takes)}" if takes else "built-in" if action in shown[split] else "-")
        table.add_row(*map(Text, cells))
    Console().print(table)
    if labels:
        print("'9 by 2' is nine takes by two performers. A turn also serves, mirrored, as the opposite turn.")


@app.command
def preview(
    source: str,
    /,
    *,
    out: Path = Path("mocap_preview.jpg"),
    size: Annotated[int, Parameter(validator=validators.Number(gte=32, lte=1024))] = 240,
    seed: int | None = None,
    actions: Actions = None,
    config: ConfigFile = None,
    assignments: Assignments = None,
) -> None:
    """Draw a BVH file's skeleton beside an avatar, or one clip of each action in a source.

    Parameters
    ----------
    source
        A BVH file. For a sheet of actions: builtin, cmu or a folder.
    out
        A contact sheet (.jpg, .png), or for one file also a video (.mp4).
    size
        The size of one picture, in pixels.
    seed
        Chooses the avatars and the takes.
    """
    from omniflow.config.base import fold
    from omniflow.config.generate import NAMED_MOTION
    from omniflow.dataset.files import replace_file
    from omniflow.dataset.pictures import encode_picture
    from omniflow.motion.library import perform_file
    from omniflow.people.cast import cast, cast_each_action
    from omniflow.viewer import mocap_preview
    from omniflow.viewer.video import mp4_bytes

    settings = _settings(source, actions, config, assignments, seed)
    path, suffix = Path(settings.motion[0]), out.suffix.lower()
    one_file = fold(source) not in NAMED_MOTION and path.is_file()
    if suffix not in _SHEETS and not (one_file and suffix == ".mp4"):
        raise InputError(f"{out}: the name must end in .jpg or .png, or for one BVH file in .mp4")
    if one_file:
        performance = perform_file(path, settings.mocap, settings.fps)
        actor = cast(performance, settings.avatars, "train", settings.seed)
        if suffix == ".mp4":
            content = mp4_bytes(mocap_preview.film(actor, performance, size), settings.fps)
        else:
            content = encode_picture(mocap_preview.actor_sheet(actor, performance, size=size), _SHEETS[suffix])
    else:
        content = encode_picture(mocap_preview.actions_sheet(cast_each_action(settings), size), _SHEETS[suffix])
    out.parent.mkdir(parents=True, exist_ok=True)
    replace_file(out, content)
    print(f"Wrote {out}")


def _settings(
    source: str, actions: str | None, config: str | None, assignments: list[str] | None, seed: int | None = None
) -> "Config":
    from omniflow.config.load import load_config

    given = {"motion": [source], "actions": actions, "seed": seed}
    return load_config(config, {key: value for key, value in given.items() if value is not None}, assignments or ())


def _holdings(settings: "Config") -> tuple[list[tuple[str, str, str]], dict[str, tuple[str, ...]]]:
    """Each take's action, performer and split; and the actions that each split can show."""
    from omniflow.config.base import fold
    from omniflow.conventions import SPLITS
    from omniflow.motion.catalogue import is_wanted, read_catalogue
    from omniflow.motion.library import MotionLibrary

    catalogue = fold(settings.motion[0]) == "cmu"
    # Built-in motion has all the catalogue's actions, and needs no download.
    library = MotionLibrary(
        settings.model_copy(update={"motion": ("builtin",)}) if catalogue else settings, check=False
    )
    spans = [span for span in read_catalogue() if catalogue and is_wanted(span, settings.mocap.proxies)]
    labels = [*library.labels, *((span.action, span.performer, span.split) for span in spans)]
    return list(labels), {split: library.actions(split) for split in SPLITS}
