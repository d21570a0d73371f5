"""Entry script for spark-submit: the same as `nutgraf evaluate`."""

import sys

from nutgraf.cli import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]]))
