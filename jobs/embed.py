"""Entry script for spark-submit: the same as `nutgraf embed`."""

import sys

from nutgraf.cli import main

if __name__ == "__main__":
    sys.exit(main(["embed", *sys.argv[1:]]))
