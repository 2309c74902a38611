"""Print constraints.txt: the installed version of everything that OmniFlow and its extras depend on."""

import tomllib
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def pins(requirements: list[str]) -> list[str]:
    waiting = [Requirement(text) for text in requirements]
    seen: set[tuple[str, str]] = set()
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        for extra in ("", *requirement.extras):
            if name != "omniflow" and (name, extra) not in seen:
                seen.add((name, extra))
                needs = map(Requirement, distribution(name).requires or ())
                waiting += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    return sorted({f"{name}=={distribution(name).version}" for name, _ in seen})


if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [text for extra in project["optional-dependencies"].values() for text in extra]
    print("# The versions that were tested together. To renew: .venv/bin/python tools/pin.py > constraints.txt")
    print(*pins(project["dependencies"] + extras), sep="\n")
