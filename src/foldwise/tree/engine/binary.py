"""Two classes, where all the rows of a class weigh the same. The cuts of `classes`, sooner.

Labels are read 64 at a time into the bits of a word. Counting them is then one instruction, and a
word is skipped whole when no cut in it could reach the bar.
"""

from typing import Any

import numpy as np

from foldwise.tree.engine import criteria
from foldwise.tree.engine.classes import choose_label
from foldwise.tree.engine.criteria import UNKNOWN, Pair, PlainPair
from foldwise.tree.engine.impurity import ROUNDING, bar_above
from foldwise.tree.engine.jit import by_type, inline
from foldwise.tree.engine.layout import WORD, Growth, Tally
from foldwise.tree.engine.presort import count_known
from foldwise.tree.engine.words import count_bits, label_bits, lowest_bits, rank_change_bits


@criteria.summarise.register(Pair, PlainPair)
def _summarise(
    pair: Any,
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    ones: int,
    tally: Tally,
    node: Any,
) -> tuple[int, float]:
    if ones == UNKNOWN:
        ones = _count_ones(entries, 0)
    tally.present[0], tally.present[1], tally.ones[0] = 0, 1, ones
    return 2, _weigh(pair, len(entries) - ones, ones, tally, node)


@criteria.row_loss.register(PlainPair)
def _row_loss(pair: PlainPair, node: Any, labels: np.ndarray, row: int) -> float:
    return 1.0 * (node.label != labels[row])


@criteria.class_weight.register(PlainPair)
def _unit_weight(pair: PlainPair, label: int) -> float:
    return 1.0


@criteria.class_weight.register(Pair)
def _class_weight(pair: Pair, label: int) -> float:
    return pair.one if label else pair.zero


@criteria.score_counts.register(Pair, PlainPair)
def _score_counts(pair: Any, tally: Tally, classes: int, rows: int, total: float) -> float:
    ones = round(tally.total[1] / criteria.class_weight(pair, 1))
    node = rows, ones, total, False, tally.xlogx
    return _score(pair, node, int(tally.left[0] + tally.left[1]), int(tally.left[1]))[0]


@criteria.best_cut.register(Pair, PlainPair)
def _best_cut(
    pair: Any,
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
    node = rows, tally.ones[0], total, growth.entropy, tally.xlogx
    last = min(known, rows - least)
    bar, best = _search(pair, node, entries, distinct, least, last, 0, 0, bar)
    if known < rows:
        moved, moved_ones = rows - known, _count_ones(entries, known)
        first, last = max(1, least - moved), known - least
        bar, other = _search(pair, node, entries, distinct, first, last, moved, moved_ones, bar)
        if other:
            return bar, (other >> 32) - moved, True, other & 0xFFFFFFFF
    return bar, best >> 32, False, best & 0xFFFFFFFF


@inline
def _count_ones(entries: np.ndarray, start: int) -> int:
    ones = 0
    for base in range(start, len(entries), WORD):
        ones += count_bits(label_bits(entries, base) & lowest_bits(len(entries) - base))
    return ones


@inline
def _search(
    pair: Any,
    node: Any,
    entries: np.ndarray,
    distinct: bool,
    first: int,
    last: int,
    moved: int,
    moved_ones: int,
    bar: float,
) -> tuple[float, int]:
    """Try the cuts from ``first`` to ``last``, with ``moved`` rows on the left from the start.

    Return the new bar, and the best cut's left rows and left ones in the halves of one number.
    """
    rows = len(entries)
    best, running_bar, passed = 0, bar, moved_ones
    for base in range(0, last, WORD):
        size, start = min(WORD, last - base), base + moved
        word = label_bits(entries, base)
        labels = word & lowest_bits(size)
        before, inside = passed, count_bits(labels)
        passed += inside
        if last > WORD and not _may_win(pair, node, start, before, size, inside, running_bar):
            continue

        # Bit k stands for the cut after entry k.
        too_early = lowest_bits(first - 1 - base)
        if distinct:
            # Where the label changes, and where a limit or the word's end may cut a run short.
            cuts = word ^ word >> 1 | 1 << WORD - 1
            if first + moved > 1 or last < rows - 1:
                cuts |= too_early + 1 | 1 << size - 1
        else:
            cuts = rank_change_bits(entries, base)
        cuts &= lowest_bits(size) & ~too_early
        while cuts:
            on_left = cuts ^ cuts - 1
            cuts &= cuts - 1
            left, left_ones = start + count_bits(on_left), before + count_bits(labels & on_left)
            gain, above = _score(pair, node, left, left_ones)
            # A branch here would be mispredicted. Cuts only grow, so the maximum is the latest.
            best = max(best, (left << 32 | left_ones) * (gain > running_bar))
            running_bar = max(running_bar, above)
    return (running_bar if best else bar), best


@by_type
def _weigh(pair: Any, zeros: int, ones: int, tally: Tally, node: Any) -> float:
    """Fill in the class weights and the node's label and loss. Return its weight."""
    raise NotImplementedError


@by_type
def _score(pair: Any, node: Any, left: int, left_ones: int) -> tuple[float, float]:
    """`impurity.score` from counts of rows, and the bar just above it."""
    raise NotImplementedError


@by_type
def _may_win(
    pair: Any, node: Any, start: int, before: int, size: int, inside: int, bar: float
) -> bool:
    """Whether a score may beat the bar while ``size`` rows, ``inside`` of them ones, move left."""
    raise NotImplementedError


@_weigh.register(PlainPair)
def _weigh_plainly(pair: PlainPair, zeros: int, ones: int, tally: Tally, node: Any) -> float:
    tally.total[0], tally.total[1] = zeros, ones
    node.label, node.loss = ones > zeros, min(zeros, ones)
    return float(zeros + ones)


@_score.register(PlainPair)
def _plain_score(pair: PlainPair, node: Any, left: int, left_ones: int) -> tuple[float, float]:
    excess = float(left_ones * node[0] - node[1] * left)
    gain = 2 * excess * excess / float(left * (node[0] - left))
    return gain, gain + ROUNDING * gain


@_may_win.register(PlainPair)
def _may_win_plainly(
    pair: Any, node: Any, start: int, before: int, size: int, inside: int, bar: float
) -> bool:
    # The excess of ones on the left is most extreme if the word's ones all come first, or last.
    rows, ones = node[0], node[1]
    excess = before * rows - ones * start
    extreme = float(max(excess + inside * (rows - ones), (size - inside) * ones - excess))
    narrowest = min((start + 1) * (rows - start - 1), (start + size) * (rows - start - size))
    return 2 * extreme * extreme >= bar * float(narrowest)


@_weigh.register(Pair)
def _weigh_classes(pair: Pair, zeros: int, ones: int, tally: Tally, node: Any) -> float:
    tally.total[0], tally.total[1] = zeros * pair.zero, ones * pair.one
    total = tally.total[0] + tally.total[1]
    choose_label(pair.costs, tally, 2, total, node)
    return total


@_score.register(Pair)
def _weighted_score(pair: Pair, node: Any, left: int, left_ones: int) -> tuple[float, float]:
    rows, ones, total, entropy, xlogx = node
    left_zeros, right_ones = left - left_ones, ones - left_ones
    right_zeros = rows - left - right_ones
    on_left = left_zeros * pair.zero + left_ones * pair.one
    if not entropy:
        excess = (left_ones * rows - ones * left) * (pair.zero * pair.one)
        gain = 2 * excess * excess / max(on_left * (total - on_left), 1.0)
    else:
        # With n rows of weight w, n·w·log(n·w) is w·n·log(n) and a term that no split changes.
        gain = pair.zero * (xlogx[np.uint64(left_zeros)] + xlogx[np.uint64(right_zeros)])
        gain += pair.one * (xlogx[np.uint64(left_ones)] + xlogx[np.uint64(right_ones)])
        if total == rows:
            gain -= xlogx[np.uint64(left)] + xlogx[np.uint64(rows - left)]
        else:
            gain += (rows - ones) * _xlogx(pair.zero) + ones * _xlogx(pair.one)
            gain -= _xlogx(on_left) + _xlogx(total - on_left)
    return gain, bar_above(gain, total, entropy)


@_may_win.register(Pair)
def _may_win_weighted(
    pair: Pair, node: Any, start: int, before: int, size: int, inside: int, bar: float
) -> bool:
    # The score is convex in the two counts, so it is highest in a corner of their ranges.
    most = -np.inf
    for corner in range(4):
        zeros, ones = (size - inside) * (corner & 1), inside * (corner >> 1)
        most = max(most, _score(pair, node, start + zeros + ones, before + ones)[0])
    return most > bar


@inline
def _xlogx(weight: float) -> float:
    return weight * np.log(max(weight, 1.0))
