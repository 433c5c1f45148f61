import warnings

import pytest


@pytest.fixture(autouse=True)
def only_expected_warnings():
    """Tiny data often have rare classes or duplicates. Any numerical warning is a fault."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        warnings.filterwarnings("ignore", "Rare class|.* rows are duplicates")
        yield
