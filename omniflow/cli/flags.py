"""Flags that several commands share."""

from typing import Annotated, Any

from cyclopts import Parameter

Switch = Annotated[bool, Parameter(negative=(), show_default=False)]
AsJson = Annotated[Switch, Parameter(name="--json")]
Assignments = Annotated[list[str] | None, Parameter(name="--set", allow_leading_hyphen=True)]


def settings(options: Any, flags: dict[str, Any]) -> Any:
    """From those flags that were given, and that `options` has a field for."""
    from omniflow.config.yaml_file import validate

    given = {name: value for name, value in flags.items() if name in options.model_fields and value is not None}
    return validate(options, given, "the command line")
