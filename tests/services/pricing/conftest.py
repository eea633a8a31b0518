import pytest

from tests.support.pricing import Agency
from tests.support.workbench import working


@pytest.fixture
def agency(sqlite_bench):
    with working(sqlite_bench):
        yield Agency(sqlite_bench)


@pytest.fixture
def agency_on_both(bench):
    with working(bench):
        yield Agency(bench)
