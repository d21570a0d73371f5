"""Entry script for spark-submit: the same as `nutgraf stories`."""

import sys

from nutgraf.cli import main

if __name__ == "__main__":
    sys.exit(main(["stories", *sys.argv[1:]]))
