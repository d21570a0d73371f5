from spark_session import pytest_collection_modifyitems, spark  # noqa: F401
