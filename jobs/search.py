"""Entry script for spark-submit: the same as `nutgraf search`."""

import sys

from nutgraf.cli import main

if __name__ == "__main__":
    sys.exit(main(["search", *sys.argv[1:]]))
