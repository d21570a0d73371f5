"""The settings of `export`."""

from dataclasses import dataclass

from nutgraf.settings.declaration import declare_option, validate_fields


@dataclass(frozen=True, kw_only=True)
class ExportSettings:
    """Construction raises InputError for an invalid value."""

    top: int | None = declare_option(None, "export only the first N stories (default: all)", minimum=1)

    def __post_init__(self) -> None:
        validate_fields(self)
