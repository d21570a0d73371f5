"""Entry script for spark-submit: the same as `nutgraf train`."""

import sys

from nutgraf.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
