"""The `omniflow` command. A command's module is imported only when it runs, so that `--help` is quick."""

import sys
from collections.abc import Sequence

from cyclopts import App, Parameter

from omniflow.errors import InputError
from omniflow.home import expanded
from omniflow.system_libraries import explain

_COMMANDS = {
    "generate": ("generate:generate", "Render a data set; the same command resumes it."),
    "presets": ("presets:presets", "List the presets, room templates and models, or copy one out to edit."),
    "check": ("check:check", "Prove a data set whole and its labels consistent."),
    "view": ("view:view", "Browse a data set, or save a contact sheet or a video."),
    "report": ("report:report", "Write a data set's statistics as one HTML page."),
    "export": ("export:export", "Write a data set in another tool's format."),
    "import": ("imports:app", "Turn real footage or skeleton recordings into a data set."),
    "train": ("train:train", "Train an action recognizer; the same command resumes it."),
    "test": ("test:test", "Score a trained recognizer on a data set."),
    "predict": ("predict:predict", "Label each person in a video or a keypoint file over time."),
    "fda": ("fda:fda", "Preview Fourier domain adaptation to your real frames."),
    "flow": ("flow:app", "Fine-tune, score and use RAFT optical flow."),
    "sweep": ("sweep:sweep", "Try a network's learning rates, clip lengths and crop sizes."),
    "crossval": ("crossval:crossval", "Test a recognizer on each performer, after training it on the others."),
    "compare": ("compare:compare", "Train and test every recognizer, and write one comparison."),
    "study": ("study:study", "Make the data, train, and test on real footage, in one command."),
    "mocap": ("mocap:app", "Fetch, list and preview motion capture."),
}


def main(arguments: Sequence[str] | None = None) -> None:
    app = App(
        name="omniflow",
        help="Labelled ceiling-fisheye video: exact flow, masks, depth, boxes and keypoints.",
        default_parameter=Parameter(negative_iterable=()),
    )
    for order, (name, (target, summary)) in enumerate(_COMMANDS.items()):
        app.command(f"omniflow.cli.{target}", name=name, help=summary, sort_key=order)
    try:
        app([_at_home(word) for word in (sys.argv[1:] if arguments is None else arguments)])
    except InputError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    except ImportError as error:
        if advice := explain(error):
            sys.exit(f"error: {advice}")
        raise


def _at_home(word: str) -> str:
    """A shell leaves the ~ of `--out=~/set`, or of a quoted path."""
    flag, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
    return f"{flag}{equals}{expanded(value)}" if value.startswith("~") else word
