"""Entry script for spark-submit: the same as `nutgraf summarize`."""

import sys

from nutgraf.cli import main

if __name__ == "__main__":
    sys.exit(main(["summarize", *sys.argv[1:]]))
