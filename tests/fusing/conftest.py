import pytest

import stegun


@pytest.fixture
def threads():
    """Sets the number of threads for one test."""
    before = stegun.get_num_threads()
    yield stegun.set_num_threads
    stegun.set_num_threads(before)
