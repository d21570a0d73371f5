"""The settings that describe how an input is written."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from nutgraf.errors import InputError
from nutgraf.schema.columns import ARTICLES
from nutgraf.schema.dates import DateOrder
from nutgraf.settings.declaration import declare_option, validate_fields


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """`columns` maps a canonical column name to the input's name for it, or to "" to leave that column unread."""

    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = declare_option(None, "of text files, such as cp1252 or utf-16 (default: UTF-8)", "NAME")
    date_order: DateOrder | None = declare_option(None, "how to read 01/02/2024 (default: as the other dates show)")
    input_format: str | None = declare_option(None, "for files whose names mislead (default: by name, then by content)")

    def __post_init__(self) -> None:
        validate_fields(self)
        ARTICLES.with_overrides(self.columns)
        try:
            "a".encode(self.codec)
        except LookupError:
            raise InputError(f"unknown encoding {self.encoding!r}; usual ones are cp1252, utf-16 and gb18030") from None

    @property
    def codec(self) -> str:
        """Python's name for `encoding`, without "-sig": the readers always drop a byte order mark."""
        return codecs.lookup(self.encoding or "utf-8").name.removesuffix("-sig")

    def ignore_cluster_column(self) -> Self:
        """Return a copy that leaves `cluster_id` unread unless `columns` names it, so a null id rejects no record."""
        return replace(self, columns={"cluster_id": "", **self.columns})

    def to_manifest(self) -> dict[str, Any]:
        """Return these options under the keys that run.json stores."""
        return {
            "encoding": self.encoding,
            "columns": dict(self.columns),
            "date_order": self.date_order,
            "format": self.input_format,
        }


DEFAULTS = ReadOptions()
