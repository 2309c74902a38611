"""Browse a data set: the same as `omniflow view`."""

import sys

from omniflow.cli import main

if __name__ == "__main__":
    main(["view", *sys.argv[1:]])
