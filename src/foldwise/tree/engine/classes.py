"""Any number of classes, with any weights and costs.

Impurity is concave along a run of one class, so where values never repeat only the ends of runs
are scored (Fayyad and Irani, 1992). A block of entries is passed over when a bound shows that no
cut in it can win.
"""

from typing import Any

import numpy as np

from foldwise.tree.engine import criteria
from foldwise.tree.engine.criteria import UNKNOWN, Classes, Few, Pair, PlainPair
from foldwise.tree.engine.impurity import bar_above, clear, most_gain, score, unsplit_score
from foldwise.tree.engine.jit import inline
from foldwise.tree.engine.layout import SLACK, WORD, Growth, Tally
from foldwise.tree.engine.presort import count_known, rank_of, row_of


@criteria.summarise.register(Classes)
def _summarise(
    criterion: Classes,
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    ones: int,
    tally: Tally,
    node: Any,
) -> tuple[int, float]:
    for label in range(len(tally.total)):
        tally.total[label] = 0.0
    add_weights(entries, labels, weights, tally.total)
    return label_node(criterion.costs, tally, node)


@inline
def label_node(costs: np.ndarray, tally: Tally, node: Any) -> tuple[int, float]:
    """From ``tally.total``, list the classes and choose one. Return their number and weight."""
    classes, total = 0, 0.0
    for label in range(len(tally.total)):
        tally.present[classes] = label
        classes += tally.total[label] > 0
        total += tally.total[label]
    choose_label(costs, tally, classes, total, node)
    return classes, total


@inline
def choose_label(costs: np.ndarray, tally: Tally, classes: int, total: float, node: Any) -> None:
    """Give the node the class that costs least, the first among ties."""
    node.loss = np.inf
    for label in range(len(tally.total)):
        loss, margin = total - tally.total[label], 0.0
        if len(costs):
            loss = 0.0
            for at in range(classes):
                loss += tally.total[tally.present[at]] * costs[tally.present[at], label]
            margin = SLACK * loss
        if loss + margin < node.loss:
            node.label, node.loss = label, loss


@criteria.best_cut.register(Classes)
def _best_cut(
    criterion: Classes,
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
    rows = len(entries)
    known = count_known(entries)
    least = growth.min_samples_leaf
    cut, missing_left = 0, False
    bounded, step = rows > 2 * WORD, WORD // 2
    unsplit = unsplit_score(tally, classes, total, growth.entropy) if bounded else 0.0
    for side in range(2 if 0 < known < rows else 1):
        clear(tally.left, tally, classes)
        moved = side * (rows - known)
        left = add_weights(entries[known : known + moved], labels, weights, tally.left)
        first = max(1, least - moved)
        last = min(known, rows - least - moved)
        for base in range(0, last, step):
            stop = min(base + step, last)
            if bounded:
                clear(tally.block, tally, classes)
                block = add_weights(entries[base:stop], labels, weights, tally.block)
                most = np.inf
                if left > 0:
                    most = most_gain(tally, classes, left, block, total, growth.entropy)
                if unsplit + most < bar:
                    for at in range(classes):
                        tally.left[tally.present[at]] += tally.block[tally.present[at]]
                    left += block
                    continue
            for at in range(base, stop):
                entry, following = entries[np.uint64(at)], entries[np.uint64(at + 1)]
                label, weight = labels[row_of(entry)], weights[row_of(entry)]
                tally.left[label] += weight
                left += weight
                if at + 1 < first or rank_of(entry) == rank_of(following):
                    continue
                if distinct and first < at + 1 < last and label == labels[row_of(following)]:
                    continue
                gain = score(tally, classes, left, total, growth.entropy)
                if gain > bar:
                    bar = bar_above(gain, total, growth.entropy)
                    cut, missing_left = at + 1, side == 1
    return bar, cut, missing_left, UNKNOWN


@inline
def add_weights(
    entries: np.ndarray, labels: np.ndarray, weights: np.ndarray, by_class: np.ndarray
) -> float:
    """Add the entries' weights to their classes, and return their sum."""
    total = 0.0
    for at in range(len(entries)):
        row = row_of(entries[at])
        by_class[labels[row]] += weights[row]
        total += weights[row]
    return total


@criteria.share_of.register(Classes, Few, Pair, PlainPair)
def _share_of(criterion: Any, row: int, labels: np.ndarray, weights: Any, tally: Tally) -> Any:
    return labels[row], weights[row], weights[row]


@criteria.try_split.register(Classes, Few, Pair, PlainPair)
def _try_split(
    criterion: Any, tally: Tally, classes: int, left: float, total: float, entropy: bool, bar: float
) -> float:
    gain = score(tally, classes, left, total, entropy)
    return bar_above(gain, total, entropy) if gain > bar else bar


@criteria.units.register(Classes, Few, Pair, PlainPair)
def _units(criterion: Any, tally: Tally, classes: int, total: float, entropy: bool) -> Any:
    return 1.0 if entropy else total, unsplit_score(tally, classes, total, entropy)


@criteria.chance_fall.register(Classes, Few, Pair, PlainPair)
def _chance_fall(
    criterion: Any,
    entries: Any,
    labels: Any,
    weights: Any,
    tally: Tally,
    total: float,
    entropy: bool,
) -> float:
    purity, result = 0.0, 0.0
    for label in range(len(tally.total)):
        purity += (tally.total[label] / total) ** 2
    for at in range(len(entries)):
        row = row_of(entries[at])
        share = tally.total[labels[row]] / total
        result += weights[row] ** 2 * ((1 / share - 1) / 2 if entropy else 1 - 2 * share + purity)
    return result / total


@criteria.row_loss.register(Classes, Few, Pair)
def _row_loss(criterion: Any, node: Any, labels: np.ndarray, row: int) -> float:
    if len(criterion.costs):
        return criterion.costs[labels[row], node.label]
    return 1.0 * (node.label != labels[row])
