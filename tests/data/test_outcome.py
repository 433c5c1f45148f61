import numpy as np
import pandas as pd
import pytest

from foldwise.data.arrays import from_arrays
from foldwise.data.from_file import from_table
from foldwise.options import Options

RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("values", "classes"),
    [
        (["a", "b"] * 10, True),
        (np.arange(100) % 6 + 3, True),
        (np.arange(520) % 26, True),
        (np.arange(60) % 18 + 18, False),
        (np.arange(180) % 9 / 2 + 1, False),
        (RNG.poisson(8, 2000), False),
        (RNG.normal(size=50), False),
    ],
)
def test_a_file_and_an_array_show_the_same_task(read, values, classes):
    frame = pd.DataFrame({"x": RNG.random(len(values)), "y": values})
    assert bool(from_arrays(frame[["x"]], values, Options()).labels) == classes
    assert bool(from_table(read(frame.to_csv(index=False)), Options()).labels) == classes
