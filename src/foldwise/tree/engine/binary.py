"""`cuts.best_cut` for the commonest case: two classes, unit weights and Gini. Same cuts, sooner.

Labels are read 64 at a time into the bits of a word. Counting them is then one instruction, and a
word is skipped whole when no cut in it could reach the bar.
"""

import numpy as np

from foldwise.tree.engine.cuts import count_known
from foldwise.tree.engine.impurity import ROUNDING
from foldwise.tree.engine.jit import inline
from foldwise.tree.engine.layout import WORD
from foldwise.tree.engine.words import count_bits, label_bits, lowest_bits, rank_change_bits


@inline
def best_binary_cut(
    entries: np.ndarray, ones: int, distinct: bool, min_leaf: int, bar: float
) -> tuple[float, int, bool, int]:
    """The new bar, the cut (0 if none), whether missing values go left, and the ones that do."""
    rows, known = len(entries), count_known(entries)
    last = min(known, rows - min_leaf)
    bar, best = _search(entries, ones, distinct, min_leaf, last, 0, 0, bar)
    if known < rows:
        moved, moved_ones = rows - known, 0
        for at in range(known, rows):
            moved_ones += entries[at] & 1
        first, last = max(1, min_leaf - moved), known - min_leaf
        bar, other = _search(entries, ones, distinct, first, last, moved, moved_ones, bar)
        if other:
            return bar, (other >> 32) - moved, True, other & 0xFFFFFFFF
    return bar, best >> 32, False, best & 0xFFFFFFFF


@inline
def _gain(excess: int, left_times_right: int) -> float:
    return 2 * float(excess) * float(excess) / float(left_times_right)


@inline
def _search(
    entries: np.ndarray,
    ones: int,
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

        # The excess of ones on the left is most extreme if the word's ones all come first, or last.
        if last > WORD:
            excess = before * rows - ones * start
            extreme = max(excess + inside * (rows - ones), (size - inside) * ones - excess)
            narrowest = min(
                (start + 1) * (rows - start - 1), (start + size) * (rows - start - size)
            )
            if _gain(extreme, narrowest) <= running_bar:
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
            gain = _gain(left_ones * rows - ones * left, left * (rows - left))
            # A branch here would be mispredicted. Cuts only grow, so the maximum is the latest.
            best = max(best, (left << 32 | left_ones) * (gain > running_bar))
            running_bar = max(running_bar, gain + ROUNDING * gain)
    return (running_bar if best else bar), best
