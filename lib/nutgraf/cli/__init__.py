"""The command line: flags, printing and exit codes. Each job is a module of `commands`."""

import os
import sys
from collections.abc import Sequence

from nutgraf.cli.parser import run_command_line
from nutgraf.cli.terminal import print_stderr
from nutgraf.errors import InputError
from nutgraf.settings.flags import replace_setting_names

EXIT_FAILED, EXIT_BAD_INPUT, EXIT_INTERRUPTED = 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command that `arguments` gives, by default `sys.argv[1:]`, and return its exit code."""
    try:
        return run_command_line(sys.argv[1:] if arguments is None else arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    except InputError as error:
        return _report_failure(error, EXIT_BAD_INPUT)
    except KeyboardInterrupt:
        return _report_failure("interrupted", EXIT_INTERRUPTED)
    except BrokenPipeError:
        # The consumer closed the pipe, as `head` does. Python would raise again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_FAILED
    except OSError as error:
        return _report_failure(error, EXIT_FAILED)


def _report_failure(cause: object, exit_code: int) -> int:
    """Print `cause` on stderr as one line, with setting names as flags, and return `exit_code`."""
    print_stderr("nutgraf: " + replace_setting_names(" ".join(str(cause).splitlines())))
    return exit_code
