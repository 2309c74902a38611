"""`omniflow presets`."""

import shlex
from pathlib import Path

from omniflow.errors import InputError


def presets(name: str | None = None, /, *, out: Path | None = None) -> None:
    """List the presets, room templates and models, or copy one out to edit.

    Parameters
    ----------
    name
        The one to copy.
    out
        The new file, or a folder to put it in. Default: the current folder.
    """
    from omniflow.config import presets as shipped
    from omniflow.config.base import fold, suggest

    groups = {"Presets": shipped.presets(), "Room templates": shipped.room_templates(), "Models": shipped.models()}
    if name is None:
        for title, group in groups.items():
            width = max(map(len, group))
            lines = (f"  {stem:<{width}}  {_summary(path)}".rstrip() for stem, path in group.items())
            print(f"{title}:", *lines, sep="\n")
        print("Copy one out to edit: omniflow presets NAME")
        return
    files = {stem: path for group in groups.values() for stem, path in group.items()}
    source = files.get(fold(name).removesuffix(".yaml").removesuffix(".py"))
    if source is None:
        raise InputError(f"no preset, room template or model is named '{name}'; {suggest(name, files)}")
    target = out or Path()
    if target.is_dir() or not target.suffix:
        target /= source.name
    if (target.suffix == ".py") != (source.suffix == ".py"):
        raise InputError(f"{target}: the name must end in {source.suffix}")
    print("Wrote", *shipped.copy_out(source, target))
    if source in groups["Models"].values():
        print(f"Train it by its file's name: omniflow train {shlex.quote(str(target))} --data DIR --out RUN")


def _summary(path: Path) -> str:
    """The comment on a file's first line."""
    first = path.read_text(encoding="utf-8-sig").partition("\n")[0]
    return first.lstrip("# ") if first.startswith("#") else ""
