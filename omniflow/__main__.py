"""`python -m omniflow`."""

from omniflow.cli import main

main()
