"""The shared Spark session of a test run, started only if a test requests the `spark` fixture."""

import pytest


@pytest.fixture(scope="session")
def spark():
    from nutgraf.spark.runtime.session import open_session

    with open_session("tests") as session:
        yield session


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "spark" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.spark)
