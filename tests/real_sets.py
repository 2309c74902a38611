"""What must hold for every imported set."""

from omniflow import Dataset
from omniflow.cli import main
from omniflow.dataset.check.whole_set import find_faults


def imported(kind, source, out, *flags):
    main_returning("import", kind, source, "--out", out, *flags)
    data = Dataset(out)
    assert not list(find_faults(data, True, 1))
    return data


def main_returning(*arguments):
    """Run a command. A failure's message is raised as SystemExit."""
    try:
        main([str(each) for each in arguments])
    except SystemExit as end:
        if end.code:
            raise


def opens_everywhere(data, scratch, formats):
    main_returning("view", data.root, "--save", scratch / "sheet.jpg")
    main_returning("report", data.root, "--out", scratch / "report.html")
    for name in formats:
        main_returning("export", data.root, "--format", name, "--out", scratch / name, "--workers", 1)
    wanted = ["sheet.jpg", "report.html", *(f"{name}/export.json" for name in formats)]
    return all((scratch / name).stat().st_size for name in wanted) and (data.root / "preview.jpg").exists()
