import numpy as np

from foldwise.seeds import generator, generators


def test_a_stream_depends_on_its_names_alone():
    first = generator(1, "a", 2).random()
    assert first == generator(1, "a", 2).random()
    others = [(2, "a", 2), (1, "a2"), (1, 2, "a")]
    assert first not in [generator(*names).random() for names in others]


def test_indexed_streams_ignore_order_and_earlier_draws():
    forward = [rng.integers(10**9, size=3).tolist() for rng in generators(1, "a", indices=range(4))]
    back = [rng.integers(10**9, size=3).tolist() for rng in generators(1, "a", indices=[3, 1])]
    assert back == [forward[3], forward[1]]


def test_neighbouring_streams_are_unrelated():
    draws = np.array([rng.random(4) for rng in generators(1, "a", indices=range(20_000))])
    pairs = np.hstack([draws[1:], draws[:-1]])
    assert abs(np.corrcoef(pairs.T) - np.eye(8)).max() < 4.5 / np.sqrt(len(pairs))
