"""Entry script for spark-submit: the same as `nutgraf timeline`."""

import sys

from nutgraf.cli import main

if __name__ == "__main__":
    sys.exit(main(["timeline", *sys.argv[1:]]))
