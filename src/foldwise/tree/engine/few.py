"""A few classes, where all the rows of a class weigh the same. The cuts of `classes`, sooner.

64 entries become a word of bits for each class. A word is skipped whole when no cut in it could
reach the bar. Otherwise all its cuts are scored roughly at once, and exactly only if they may win.
"""

from typing import Any

import numpy as np

from foldwise.tree.engine import criteria
from foldwise.tree.engine.classes import add_weights, label_node
from foldwise.tree.engine.criteria import UNKNOWN, Few
from foldwise.tree.engine.impurity import bar_above, clear, most_gain, score, unsplit_score
from foldwise.tree.engine.jit import inline
from foldwise.tree.engine.lanes import LANES, at_least, bits_so_far, filled
from foldwise.tree.engine.layout import WORD, Growth, Tally
from foldwise.tree.engine.presort import count_known
from foldwise.tree.engine.words import (
    bits_of,
    count_bits,
    lowest_bits,
    rank_change_bits,
    read_labels,
)


@criteria.summarise.register(Few)
def _summarise(
    few: Few,
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    ones: int,
    tally: Tally,
    node: Any,
) -> tuple[int, float]:
    for label in range(len(tally.total)):
        tally.total[label] = 0.0
    for base in range(0, len(entries), WORD):
        these, inside = read_labels(entries, base), lowest_bits(len(entries) - base)
        for label in range(len(tally.total)):
            rows = count_bits(bits_of(these, label) & inside)
            tally.total[label] += rows * few.class_weights[label]
    return label_node(few.costs, tally, node)


@criteria.class_weight.register(Few)
def _class_weight(few: Few, label: int) -> float:
    return few.class_weights[label]


@criteria.score_counts.register(Few)
def _score_counts(few: Few, tally: Tally, classes: int, rows: int, total: float) -> float:
    left = 0.0
    for at in range(classes):
        tally.left[tally.present[at]] *= few.class_weights[tally.present[at]]
        left += tally.left[tally.present[at]]
    return score(tally, classes, left, total, False)


@criteria.best_cut.register(Few)
def _best_cut(
    few: Few,
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    tally: Tally,
    classes: int,
    total: float,
    distinct: bool,
    growth: Growth,
    bar: float,
) -> tuple[float, int, bool, int]:
    rows, known, least = len(entries), count_known(entries), growth.min_samples_leaf
    cut, missing_left, entropy = 0, False, growth.entropy
    unsplit = unsplit_score(tally, classes, total, entropy)
    for side in range(2 if 0 < known < rows else 1):
        clear(tally.left, tally, classes)
        moved = side * (rows - known)
        left = add_weights(entries[known : known + moved], labels, weights, tally.left)
        first, last = max(1, least - moved), min(known, rows - least - moved)
        for base in range(0, last, WORD):
            size = min(WORD, last - base)
            block, run_ends = _read_word(few, entries, base, size, tally, classes)
            at_an_end = base == 0 or base + WORD >= last
            if at_an_end or unsplit + most_gain(tally, classes, left, block, total, entropy) >= bar:
                # Bit k stands for the cut after entry k.
                too_early = lowest_bits(first - 1 - base)
                cuts = run_ends | too_early + 1 if distinct else rank_change_bits(entries, base)
                cuts &= lowest_bits(size) & ~too_early
                cuts &= _reaching(
                    few, size, tally, classes, left, block, total, entropy, bar - unsplit
                )
                while cuts:
                    passed = cuts ^ cuts - 1
                    cuts &= cuts - 1
                    weight = _move(few, passed, tally, classes)
                    left, block = left + weight, block - weight
                    gain = score(tally, classes, left, total, entropy)
                    if gain > bar:
                        bar = bar_above(gain, total, entropy)
                        cut, missing_left = base + count_bits(passed), side == 1
            if base + WORD < last:
                left += _move(few, -1, tally, classes)
    return bar, cut, missing_left, UNKNOWN


@inline
def _read_word(
    few: Few, entries: np.ndarray, base: int, size: int, tally: Tally, classes: int
) -> tuple[float, int]:
    """Fill ``tally.words`` and ``tally.block``. Return their weight, and where runs end."""
    block, run_ends, labels = 0.0, 0, read_labels(entries, base)
    for at in range(classes):
        label = tally.present[at]
        bits = bits_of(labels, label) & lowest_bits(size)
        tally.words[label] = bits
        tally.block[label] = count_bits(bits) * few.class_weights[label]
        block += tally.block[label]
        run_ends |= bits & ~(bits >> 1)
    return block, run_ends | 1 << WORD - 1


@inline
def _move(few: Few, passed: int, tally: Tally, classes: int) -> float:
    """Take these entries out of the words, add them to the left, and return their weight."""
    weight = 0.0
    for at in range(classes):
        label = tally.present[at]
        part = count_bits(tally.words[label] & passed) * few.class_weights[label]
        tally.words[label] &= ~passed
        tally.left[label] += part
        weight += part
    return weight


@inline
def _reaching(
    few: Few,
    size: int,
    tally: Tally,
    classes: int,
    left: float,
    block: float,
    total: float,
    entropy: bool,
    gain: float,
) -> int:
    """The cuts of the word that may gain so much: by Gini's score, or chi-squared for entropy.

    The margins are several times what single precision can lose.
    """
    if gain <= 0:
        return -1
    reaching, share = 0, 1 / total
    margin = 2.0**-24 * block * block + 2.0**-80 * total * total
    gain *= (1 - 2.0**-10) * share * share
    for start in range(0, size, LANES):
        before = ~(-1 << start)
        moved = bits_so_far(-1) + start
        if block != size:
            moved = filled(0)
            for at in range(classes):
                bits, each = tally.words[tally.present[at]], few.class_weights[tally.present[at]]
                moved = moved + (bits_so_far(bits >> start) + count_bits(bits & before)) * each
        sums, widest = filled(0), 0.0
        for at in range(classes):
            label = tally.present[at]
            bits, each = tally.words[label], few.class_weights[label]
            usual = tally.total[label] * share
            first = tally.left[label] + each * count_bits(bits & before) - usual * left
            excess = bits_so_far(bits >> start) * each + (first - moved * usual)
            scale = 1 / tally.total[label] if entropy else 1.0
            sums = sums + excess * scale * excess
            widest = max(widest, scale)
        on_left = moved * gain + gain * left
        on_right = (total - left - 2.0**-17 * block) - moved
        reaching |= at_least(sums, on_left * on_right - margin * widest) << start
    return reaching
