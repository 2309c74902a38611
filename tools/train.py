"""Train a recognizer: the same as `omniflow train`."""

import sys

from omniflow.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
