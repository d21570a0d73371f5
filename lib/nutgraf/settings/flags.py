"""The command-line names of settings, for messages in the terminal and the report."""

import re
from dataclasses import fields

from nutgraf.settings.jobs import JobSettings
from nutgraf.settings.reading import ReadOptions
from nutgraf.settings.search import SearchSettings
from nutgraf.settings.summary import Settings


def replace_setting_names(message: str) -> str:
    """Return `message` with each setting that it names in backticks, such as `date_order`, as its flag."""
    flags, classes = {"columns": "--column"}, [Settings, ReadOptions, JobSettings, SearchSettings]
    for settings_class in classes:
        classes += settings_class.__subclasses__()
        flags |= {f.name: format_flag(f.name) for f in fields(settings_class) if "metavar" in f.metadata}
    return re.sub(r"`(\w+)`", lambda match: flags.get(match[1], match[0]), message)


def format_flag(name: str) -> str:
    """Return the flag of the setting `name`."""
    return "--" + name.replace("_", "-")
