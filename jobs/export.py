"""Entry script for spark-submit: the same as `nutgraf export`."""

import sys

from nutgraf.cli import main

if __name__ == "__main__":
    sys.exit(main(["export", *sys.argv[1:]]))
