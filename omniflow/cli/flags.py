"""Flags that several commands share."""

from typing import Annotated

from cyclopts import Parameter

Switch = Annotated[bool, Parameter(negative=(), show_default=False)]
AsJson = Annotated[Switch, Parameter(name="--json")]
Assignments = Annotated[list[str] | None, Parameter(name="--set", allow_leading_hyphen=True)]
