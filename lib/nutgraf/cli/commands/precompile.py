"""The `precompile` command: compiles the kernels into the installation, so that no first call waits for numba."""

from argparse import ArgumentParser, Namespace

from nutgraf.cli import terminal

DESCRIPTION = "compile nutgraf's kernels now, for every user and copy of this installation"
EXAMPLE = "nutgraf precompile"


def configure_parser(parser: ArgumentParser) -> None:
    """Leave `parser` unchanged: `precompile` has no arguments."""


def run_command(args: Namespace) -> int:
    """Compile the kernels that are not yet precompiled, and return the exit code 0. `args` is unused."""
    from nutgraf.precompilation.installer import install_kernels

    terminal.print_stderr("nutgraf: compiling kernels")
    install_kernels()
    return 0
