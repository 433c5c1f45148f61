from contextlib import contextmanager

import pytest

import foldwise
from foldwise.errors import Doubt


def assess(*arguments, **options):
    return foldwise.assess(*arguments, **{"quick": True, "n_jobs": 1} | options)


def codes(result):
    return [note.code for note in result.notes]


def lead(result):
    return next(iter(result.metrics.values()))


@contextmanager
def asks(code, *cures):
    with pytest.raises(Doubt) as caught:
        yield
    assert caught.value.code == code
    for cure in cures:
        assert cure in str(caught.value)
