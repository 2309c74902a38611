"""Score a recognizer: the same as `omniflow test`."""

import sys

from omniflow.cli import main

if __name__ == "__main__":
    main(["test", *sys.argv[1:]])
