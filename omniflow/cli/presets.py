"""`omniflow presets`."""

from pathlib import Path

from omniflow.errors import InputError


def presets(name: str | None = None, /, *, out: Path | None = None) -> None:
    """List the presets and room templates, or copy one out to edit.

    Parameters
    ----------
    name
        The one to copy.
    out
        The new file, or a folder to put it in. Default: the current folder.
    """
    from omniflow.config import presets as shipped
    from omniflow.config.base import fold, suggest

    groups = {"Presets": shipped.presets(), "Room templates": shipped.room_templates()}
    if name is None:
        for title, group in groups.items():
            print(f"{title}:", *(f"  {stem:<16}{_summary(path)}".rstrip() for stem, path in group.items()), sep="\n")
        print("Copy one out to edit: omniflow presets NAME")
        return
    files = {stem: path for group in groups.values() for stem, path in group.items()}
    source = files.get(fold(name.removesuffix(".yaml")))
    if source is None:
        raise InputError(f"no preset or room template is named '{name}'; {suggest(name, files)}")
    target = out or Path()
    if target.is_dir() or not target.suffix:
        target /= source.name
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("xb") as copy:  # never over an edited copy
        copy.write(source.read_bytes())
    print(f"Wrote {target}")


def _summary(path: Path) -> str:
    """The comment on a file's first line."""
    first = path.read_text(encoding="utf-8-sig").partition("\n")[0]
    return first.lstrip("# ") if first.startswith("#") else ""
