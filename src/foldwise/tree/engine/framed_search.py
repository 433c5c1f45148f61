"""The best cut of a framed node by Gini's score, in three steps that each leave fewer cuts.

A bound passes over words of 32 places. The cuts of the other words are scored roughly, all at
once. Those near the highest are scored exactly and in order, so the winner is that of `classes`.
Bit k of a word stands for the cut before place k. Rough weights count the lightest row as 1.
"""

from typing import Any

import numpy as np

from foldwise.tree.engine.criteria import score_counts
from foldwise.tree.engine.frames import Frames, mark_new_values, words_for
from foldwise.tree.engine.impurity import bar_above
from foldwise.tree.engine.jit import inline, step
from foldwise.tree.engine.lanes import (
    LANES,
    at_least,
    bits_so_far,
    common_bits,
    filled,
    larger,
    largest,
    last,
    load,
    only,
    store,
    sums_so_far,
)
from foldwise.tree.engine.layout import DISTINCT, LEAF, Tally
from foldwise.tree.engine.words import count_bits, lowest_place

# Single precision serves while no class weighs more than so many times another.
MOST_IMBALANCE = 256

# Sums over 1,024 rows round by about 2**-13 of the heaviest row. The margin is sixteen times that.
_ROUGHNESS = 2.0**-9


@step
def best_framed_cut(
    criterion: Any,
    frames: Frames,
    top: int,
    kinds: np.ndarray,
    tally: Tally,
    classes: int,
    total: float,
    least: int,
) -> tuple[int, int]:
    """The feature, or LEAF, and the first place that goes right."""
    node, members, planes = frames.stack[top], frames.members[top], frames.planes
    rows, words, first = node.rows, words_for(node.size), node.start >> 5
    weight, imbalance = _describe_classes(frames, tally, classes, total)
    # No cut whose rough score is below the floor can match the highest.
    margin = _ROUGHNESS * imbalance
    least_margin = margin / weight
    tried, highest, floor = 0, filled(-1), 0.0
    for feature in range(len(kinds)):
        cuts = bits = members[feature * words : (feature + 1) * words]
        if kinds[feature] != DISTINCT:
            cuts = frames.spare[0]
            mark_new_values(bits, planes[feature, -1, first:], cuts)
        if least > 1:
            _keep_leaves_large(bits, rows, least, cuts, frames.spare[0])
            cuts = frames.spare[0]
        start = 0.0
        for base in range(0, words, LANES):
            place, reaching = (planes[feature], first + base, bits, base, imbalance == 1), 1
            if words > 1:
                reaching = _bound_words(frames, tally, classes, place, start, total, weight, floor)
                reaching &= at_least(common_bits(cuts, base, cuts, base), 1)
                reaching &= (1 << min(LANES, words - base)) - 1
            while reaching:
                lane = lowest_place(reaching)
                reaching &= reaching - 1
                scores = _rough_scores(frames, tally, classes, place, lane, weight)
                scores = only(cuts[np.uint64(base + lane)], scores)
                store(frames.scores, tried * LANES, scores)
                frames.tried[np.uint64(tried), 0] = feature
                frames.tried[np.uint64(tried), 1] = base + lane
                tried, highest = tried + 1, larger(highest, scores)
            if base + LANES < words:
                start = _pass_words(tally, classes, place) * weight / total
            if words > 1:
                floor = max(largest(highest) * (1 - margin) - least_margin, 0.0)
        if rows == 2 and largest(highest) > 0:
            break

    floor = max(largest(highest) * (1 - margin) - least_margin, 0.0)
    bar, best_feature, best_place = -np.inf, LEAF, 0
    counted_feature, counted = LEAF, 0
    for index in range(tried):
        near = at_least(load(frames.scores, index * LANES), floor)
        if near == 0:
            continue
        feature, word = frames.tried[index, 0], frames.tried[index, 1]
        bits = members[feature * words :]
        for at in range(classes):
            plane = planes[np.uint64(feature), tally.present[at], first:]
            passed = tally.words[at] if feature == counted_feature else 0
            for earlier in range(counted if feature == counted_feature else 0, word):
                passed += count_bits(plane[np.uint64(earlier)] & bits[np.uint64(earlier)])
            tally.words[at] = passed
        counted_feature, counted = feature, word
        while near:
            lower, left = (near & -near) - 1, 0.0
            near &= near - 1
            for at in range(classes):
                label = tally.present[at]
                plane_bits = planes[np.uint64(feature), label, np.uint64(first + word)]
                passed = tally.words[at] + count_bits(plane_bits & bits[np.uint64(word)] & lower)
                tally.left[label] = passed
                left += passed
            if left:
                gain = score_counts(criterion, tally, classes, rows, total)
                if gain > bar:
                    bar, best_feature = bar_above(gain, total, False), feature
                    best_place = word * LANES + count_bits(lower)
    return best_feature, best_place


@inline
def _describe_classes(
    frames: Frames, tally: Tally, classes: int, total: float
) -> tuple[float, float]:
    """Prepare for a first word. Return the node's rough weight, and that of its heaviest row."""
    lightest, heaviest = np.inf, 0.0
    for at in range(classes):
        each = tally.block[tally.present[at]]
        lightest, heaviest = min(lightest, each), max(heaviest, each)
    for at in range(classes):
        frames.classes[0, at] = tally.block[tally.present[at]] / lightest
        frames.classes[1, at] = tally.total[tally.present[at]] / total
        frames.excess[at, 0] = 0
    frames.sides[0, 0], frames.sides[1, 0] = 0, total / lightest
    return total / lightest, heaviest / lightest


@inline
def _keep_leaves_large(
    bits: np.ndarray, rows: int, least: int, cuts: np.ndarray, kept: np.ndarray
) -> None:
    """Copy the cuts that leave at least so many rows on each side."""
    passed = 0
    for word in range(len(bits)):
        late_enough = _without_lowest(bits[word], least - passed)
        too_late = _without_lowest(bits[word], rows - least + 1 - passed)
        kept[word], passed = cuts[word] & late_enough & ~too_late, passed + count_bits(bits[word])


@inline
def _without_lowest(bits: int, count: int) -> int:
    left: Any = np.int64(bits) if count < LANES else 0
    while left and count > 0:
        left, count = left & left - 1, count - 1
    return left


@inline
def _pass_words(tally: Tally, classes: int, place: Any) -> float:
    """Add the next 32 words to ``tally.left``, and return its weight."""
    planes, first, bits, base, _ = place
    left = 0.0
    for at in range(classes):
        label = tally.present[at]
        rows = last(sums_so_far(common_bits(planes[label], first, bits, base)))
        tally.left[label] = (tally.left[label] if base else 0.0) + rows * tally.block[label]
        left += tally.left[label]
    return left


@inline
def _bound_words(
    frames: Frames,
    tally: Tally,
    classes: int,
    place: Any,
    start: float,
    total: float,
    weight: float,
    floor: float,
) -> int:
    """Describe the starts of the next 32 words. Return those in which a cut may reach the floor."""
    planes, first, bits, base, is_even = place
    block = common_bits(bits, base, bits, base)
    if not is_even:
        block = filled(0)
        for at in range(classes):
            rows = common_bits(planes[tally.present[at]], first, bits, base)
            block = block + rows * frames.classes[0, at]
    moved, sums = sums_so_far(block) - block, filled(0)
    for at in range(_scored(classes)):
        label, share = tally.present[at], frames.classes[1, at]
        moving = common_bits(planes[label], first, bits, base) * frames.classes[0, at]
        excess = sums_so_far(moving) - moving - moved * share
        if base:
            excess = excess + (tally.left[label] * weight - tally.total[label] * start) / total
        store(frames.excess, at * LANES, excess)
        # It is most extreme if the word's rows of the class come first, or last.
        extreme = larger(excess + (moving - moving * share), (block - moving) * share - excess)
        sums = sums + extreme * extreme
    left, right = moved + start, (weight - start) - moved
    store(frames.sides, 0, left)
    store(frames.sides, LANES, right)
    at_start, at_end = left * right, (left + block) * (right - block)
    reaching = at_least(sums, larger(at_start, weight - 1) * floor)
    return reaching | at_least(sums, larger(at_end, weight - 1) * floor)


@inline
def _rough_scores(
    frames: Frames, tally: Tally, classes: int, place: Any, lane: int, weight: float
) -> Any:
    """Gini's score of each cut of a word, up to a factor of the node."""
    planes, first, bits, base, is_even = place
    here, word, at_lane = bits[np.uint64(base + lane)], np.uint64(first + lane), np.uint64(lane)
    moved, sums = bits_so_far(here << 1), filled(0)
    if not is_even:
        moved = filled(0)
        for at in range(classes):
            rows = bits_so_far((planes[tally.present[at], word] & here) << 1)
            moved = moved + rows * frames.classes[0, at]
    for at in range(_scored(classes)):
        rows = bits_so_far((planes[tally.present[at], word] & here) << 1)
        excess = rows * frames.classes[0, at] + frames.excess[at, at_lane]
        excess = excess - moved * frames.classes[1, at]
        sums = sums + excess * excess
    left, right = moved + frames.sides[0, at_lane], frames.sides[1, at_lane] - moved
    return sums / larger(left * right, weight - 1)


@inline
def _scored(classes: int) -> int:
    """The excesses of two classes mirror each other, so the first is enough."""
    return 1 if classes == 2 else classes
