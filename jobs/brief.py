"""Entry script for spark-submit: the same as `nutgraf brief`."""

import sys

from nutgraf.cli import main

if __name__ == "__main__":
    sys.exit(main(["brief", *sys.argv[1:]]))
