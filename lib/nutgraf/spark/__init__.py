"""Everything that runs on Spark. The functions in `__all__` are the DataFrame API."""

import warnings
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nutgraf.spark.api import group_stories, summarize, timeline

__all__ = ["group_stories", "summarize", "timeline"]

# The Spark tests cover the conversions that `udf` relies on, and users cannot act on this warning.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas", FutureWarning)


def __getattr__(name: str) -> Any:
    # Imported lazily, so that a worker imports only the module whose function it runs.
    if name not in __all__:
        raise AttributeError(f"module 'nutgraf.spark' has no attribute {name!r}")
    from nutgraf.spark import api

    return getattr(api, name)
