"""Entry script for spark-submit: the same as `nutgraf report`."""

import sys

from nutgraf.cli import main

if __name__ == "__main__":
    sys.exit(main(["report", *sys.argv[1:]]))
