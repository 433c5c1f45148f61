"""Surrogate splits: for rows that lack a split's feature, the splits that agree with it most.

A node keeps a list of *rules*: its own split, then the surrogates from the best down. A row follows
the first that it can, and otherwise the majority.
"""

from typing import Any, NamedTuple

import numpy as np

from foldwise.tree.engine.jit import inline, step
from foldwise.tree.engine.layout import (
    CATEGORICAL,
    DISTINCT,
    MOST_RULES,
    PENALISED,
    Sample,
    Workspace,
)
from foldwise.tree.engine.presort import count_known, midpoint, rank_of, row_of
from foldwise.tree.engine.route import follow_rules


class Surrogates(NamedTuple):
    """Asks the grower for surrogates."""

    weights: np.ndarray  # whole numbers that neither priors nor costs have changed
    pull: np.ndarray  # a row's weight if the split sends it left, minus that if right, or 0


@step
def place_missing(
    surrogates: Surrogates,
    sample: Sample,
    work: Workspace,
    start: int,
    end: int,
    gain: float,
    node: Any,
) -> tuple[int, int]:
    """List the node's rules, and mark the way of the rows that lack its feature.

    Return the rows that go left, and how much of ``work.subsets`` is now in use.
    """
    split_on, pull = work.lists[node.feature, start:end], surrogates.pull
    known, total, lean, left_rows = count_known(split_on), 0, 0, 0
    for at in range(len(split_on)):
        row = row_of(split_on[at])
        weight, left = int(surrogates.weights[row]) * (at < known), work.goes_left[row] != 0
        pull[row] = weight if left else -weight
        total, lean, left_rows = total + weight, lean + pull[row], left_rows + (pull[row] > 0)
    node.missing_left = lean > 0
    majority = (total + abs(lean)) // 2

    rules, count = work.rules[node.rule_start :], 1
    rule = rules[0]
    rule.feature, rule.threshold, rule.low_left = node.feature, node.threshold, True
    rule.agreement = total
    # A cut must send two rows each way, and levels of fewer rows would agree by chance.
    for feature in range(len(sample.kinds) if known >= 4 else 0):
        # With many levels, a feature would agree with any split.
        if feature == node.feature or sample.kinds[feature] == PENALISED:
            continue
        entries = work.lists[feature, start:end]
        to_beat = int(rules[count - 1].agreement) if count == MOST_RULES else majority
        rows, own_total, own_lean = count_known(entries), total, lean
        # Rows that lack this feature cannot agree, which often rules it out.
        for at in range(rows, len(entries)):
            weight = pull[row_of(entries[at])]
            own_total, own_lean = own_total - abs(weight), own_lean - weight
            if own_total <= to_beat:
                break
        if own_total <= to_beat:
            continue
        threshold, low_left, kind = np.nan, True, sample.kinds[feature]
        if kind == CATEGORICAL:
            agreed = _agreement_of_levels(entries[:rows], pull)
        else:
            agreed, cut, low_left = _best_agreement(
                entries[:rows], pull, kind == DISTINCT, own_total, own_lean, to_beat
            )
            if agreed > to_beat:
                low, high = row_of(entries[cut - 1]), row_of(entries[cut])
                threshold = midpoint(sample.x[low, feature], sample.x[high, feature])
        if agreed > to_beat:
            at, count = min(count, MOST_RULES - 1), min(count + 1, MOST_RULES)
            while rules[at - 1].agreement < agreed:
                rules[at] = rules[at - 1]
                at -= 1
            rule = rules[at]
            rule.feature, rule.threshold, rule.low_left = feature, threshold, low_left
            rule.agreement = agreed

    listed = node.subset_end
    for at in range(count):
        rule = rules[at]
        rule.credit = gain * (rule.agreement - majority) / (total - majority)
        rule.agreement /= total
        rule.subset_start = listed
        if sample.kinds[rule.feature] >= CATEGORICAL:
            entries = work.lists[rule.feature, start:end]
            first, rows = 0, count_known(entries)
            while first < rows:
                code = int(sample.x[row_of(entries[first]), rule.feature])
                first, placed, level_lean = _level(entries, first, pull)
                if placed:
                    work.subsets[listed] = 2 * code + (2 * level_lean + (lean > 0) > 0)
                    listed += 1
        rule.subset_end = listed
    node.rule_end = node.rule_start + count
    for at in range(known, len(split_on)):
        row = row_of(split_on[at])
        work.goes_left[row] = follow_rules(node, work.rules, work.subsets, sample.x, row)
        left_rows += work.goes_left[row]
    return left_rows, listed


@inline
def _best_agreement(
    entries: np.ndarray, pull: np.ndarray, distinct: bool, total: int, lean: int, to_beat: int
) -> tuple[int, int, bool]:
    """The most weight that a cut sends the split's way, the cut, and whether low values go left.

    ``total`` and ``lean`` are the entries' weight and pull. Only a winning cut is looked for.
    """
    first, last, voters, before = 0, len(entries), 0, 0
    while voters < 2 and first < last:
        weight = pull[row_of(entries[first])]
        first, voters, before = first + 1, voters + (weight != 0), before + weight
    while voters < 4 and first < last:
        last -= 1
        voters += pull[row_of(entries[last])] != 0
    if voters < 4:
        return 0, 0, True
    highest, lowest, passed = -(2**61), 2**61, before
    for at in range(first, last + 1):
        entry = entries[np.uint64(at)]
        if distinct or rank_of(entry ^ entries[np.uint64(at - 1)]):
            highest, lowest = max(highest, passed), min(lowest, passed)
        passed += pull[row_of(entry)]
    right, left = (total - lean) // 2, (total + lean) // 2
    agreed, passed = max(right + highest, left - lowest), before
    for at in range(first, last + 1 if agreed > to_beat else 0):
        entry, same = entries[np.uint64(at)], right + passed == agreed
        if (same or left - passed == agreed) and rank_of(entry ^ entries[at - 1]):
            return agreed, at, same
        passed += pull[row_of(entry)]
    return 0, 0, True


@inline
def _agreement_of_levels(entries: np.ndarray, pull: np.ndarray) -> int:
    """The weight that goes the split's way when each level follows most of its own."""
    first, agreed = 0, 0
    while first < len(entries):
        first, total, lean = _level(entries, first, pull)
        agreed += (total + abs(lean)) // 2
    return agreed


@step
def _level(entries: np.ndarray, at: int, pull: np.ndarray) -> tuple[int, int, int]:
    """Where a level ends; the weight of its rows that the split placed, and their pull."""
    rank, total, lean = rank_of(entries[at]), 0, 0
    while at < len(entries) and rank_of(entries[at]) == rank:
        weight = pull[row_of(entries[at])]
        at, total, lean = at + 1, total + abs(weight), lean + weight
    return at, total, lean
