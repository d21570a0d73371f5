"""The scheduling script of docs/update.md, with a `nutgraf` that prints its arguments."""

import os
import re
import subprocess
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[1] / "docs" / "update.md").read_text(encoding="utf-8")
COMMANDS, SCRIPT = re.findall(r"^```sh\n(.*?)^```", PAGE, re.S | re.M)


@pytest.mark.parametrize(("day", "command_index"), [("2025-03-10", 0), ("2025-03-11", 1)])
def test_daily_script_continues_from_last_earlier_day(tmp_path, day, command_index):
    for finished_day in ("2025-03-10", "2025-03-11", "2025-03-12"):
        (tmp_path / "out" / finished_day / "state").mkdir(parents=True)
    (tmp_path / "nutgraf").write_text('#!/bin/sh\necho nutgraf "$@"\n')
    (tmp_path / "nutgraf").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    printed = subprocess.check_output(["sh", "-c", SCRIPT, "daily.sh", day], cwd=tmp_path, env=environment, text=True)
    assert printed.strip() == COMMANDS.splitlines()[command_index]
