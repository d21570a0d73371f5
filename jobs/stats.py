"""Entry script for spark-submit: the same as `nutgraf stats`."""

import sys

from nutgraf.cli import main

if __name__ == "__main__":
    sys.exit(main(["stats", *sys.argv[1:]]))
