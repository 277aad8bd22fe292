"""`--database-tests`, for a second run on another database, leaves out the tests that would only repeat."""

import inspect

# The first is behind `db` and its like, and the second behind `site`.
_FIXTURES = {"django_db_setup", "new_database"}


def pytest_addoption(parser):
    parser.addoption(
        "--database-tests", action="store_true", help="Run only the tests that use DATABASE_URL's database."
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("database_tests"):
        config.hook.pytest_deselected(items=[item for item in items if not uses_database(item)])
        items[:] = filter(uses_database, items)


def uses_database(item):
    """A test that takes `request` may ask for any fixture as it runs, so it counts."""
    return bool(
        _FIXTURES.intersection(item.fixturenames)
        or item.get_closest_marker("django_db")
        or "request" in inspect.signature(item.function).parameters
    )
