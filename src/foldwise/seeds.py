"""The one way to seed: streams are derived from names, so order and batching never matter."""

import hashlib
from collections.abc import Iterable, Iterator

import numpy as np

# 2**128 divided by the golden ratio: its multiples spread evenly over the generator's period.
_STRIDE = 0x9E3779B97F4A7C15F39CC0605CEDC835


def generator(seed: int, *names: object) -> np.random.Generator:
    """The random stream that belongs to ``seed`` and the text of ``names``."""
    label = "\x1f".join(map(str, (seed, *names)))
    entropy = int.from_bytes(hashlib.sha256(label.encode()).digest(), "little")
    return np.random.Generator(np.random.PCG64DXSM(entropy))


def generators(seed: int, *names: object, indices: Iterable[int]) -> Iterator[np.random.Generator]:
    """A stream for each index, such as one per experiment.

    One generator is repositioned each time, which is far cheaper than seeding a new one,
    so finish with it before taking the next.
    """
    rng = generator(seed, *names)
    bits = rng.bit_generator
    assert isinstance(bits, np.random.PCG64DXSM)
    start = bits.state
    for index in indices:
        bits.state = start
        bits.advance((int(index) + 1) * _STRIDE % 2**128)
        yield rng
