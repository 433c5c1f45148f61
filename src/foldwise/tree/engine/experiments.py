"""Many small CV-pruned trees in one call, so that Python's overhead is paid once."""

from typing import Any, NamedTuple

import numpy as np

from foldwise.tree.engine.curve import choose_alpha, pool_links, trace_curve
from foldwise.tree.engine.grow import grow
from foldwise.tree.engine.jit import inline, kernel, step
from foldwise.tree.engine.layout import LEAF, LINK, Growth, Sample, Workspace
from foldwise.tree.engine.presort import pack
from foldwise.tree.engine.prune import weakest_links
from foldwise.tree.engine.route import find_leaves, score_held_out


class BatchFit(NamedTuple):
    """The pruned trees of a batch. Errors are counts of rows; α is on the scale of error rates.

    The boxes of all leaves follow each other, experiment by experiment. A leaf holds the points
    with ``lower < x <= upper``.
    """

    cv_errors: np.ndarray
    test_errors: np.ndarray
    train_errors: np.ndarray
    # If asked for: the least, over α, of the fold trees' errors on the test set, added up.
    fold_test_errors: np.ndarray
    leaves: np.ndarray
    alpha: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    label: np.ndarray
    predicted: np.ndarray  # (experiments, test rows)


class Batch(NamedTuple):
    """The data of all experiments, which run along the first axis."""

    x: np.ndarray
    labels: np.ndarray
    columns: np.ndarray  # x with each feature's values together
    order: np.ndarray  # sorts `columns`
    x_test: np.ndarray
    test_labels: np.ndarray


class Buffers(NamedTuple):
    """What an experiment needs beside a tree's workspace."""

    entries: np.ndarray
    kinds: np.ndarray
    weights: np.ndarray  # how often each row is in the training set
    fold: np.ndarray
    train: np.ndarray
    held_out: np.ndarray
    pooled: np.ndarray
    spare: np.ndarray
    starts: np.ndarray
    losses: np.ndarray
    test_leaves: np.ndarray
    fold_test_errors: np.ndarray  # one number


def new_buffers(rows: int, features: int, folds: int, test_rows: int) -> Buffers:
    links = rows * folds + 1
    return Buffers(
        entries=np.empty((features, rows), np.int64),
        kinds=np.empty(features, np.uint8),
        weights=np.ones(rows),
        fold=np.arange(rows) % folds,
        train=np.empty(rows),
        held_out=np.empty(rows),
        pooled=np.empty(links, LINK),
        spare=np.empty(links, LINK),
        starts=np.empty(links),
        losses=np.empty(links),
        test_leaves=np.empty(test_rows, np.int64),
        fold_test_errors=np.zeros(1),
    )


@kernel
def run_experiments(
    criterion: Any,
    batch: Batch,
    folds: int,
    one_se: bool,
    fold_trees: bool,
    growth: Growth,
    work: Workspace,
    buffers: Buffers,
    out: BatchFit,
) -> int:
    """Fill ``out``, and return the number of leaves in all."""
    experiments, _, features = batch.x.shape
    boxes = 0
    for index in range(experiments):
        sample = Sample(batch.x[index], batch.labels[index], buffers.entries, buffers.kinds)
        for feature in range(features):
            values, order = batch.columns[index, feature], batch.order[index, feature]
            buffers.kinds[feature] = pack(values, order, sample.labels, buffers.entries[feature])

        tested = batch.x_test.shape[1] if fold_trees else 0
        test = batch.x_test[index, :tested], batch.test_labels[index]
        count, alpha, lowest = _cv_prune(
            criterion, sample, test, folds, one_se, 0.0, growth, work, buffers
        )
        out.fold_test_errors[index] = buffers.fold_test_errors[0]
        nodes = work.nodes[:count]
        find_leaves(
            nodes, work.subsets, work.rules, alpha, batch.x_test[index], buffers.test_leaves
        )
        wrong = 0
        for row in range(len(buffers.test_leaves)):
            label = nodes[buffers.test_leaves[row]].label
            out.predicted[index, row] = label
            wrong += label != batch.test_labels[index, row]
        leaves, loss = _write_boxes(nodes, alpha, out, boxes)
        boxes += leaves
        out.cv_errors[index], out.test_errors[index], out.train_errors[index] = lowest, wrong, loss
        out.leaves[index], out.alpha[index] = leaves, alpha
    return boxes


class Training(NamedTuple):
    """Training sets within one sample, which run along the first axis."""

    weights: np.ndarray
    fold: np.ndarray
    folds: np.ndarray


@kernel
def run_splits(
    criterion: Any,
    sample: Sample,
    sets: Training,
    x: np.ndarray,
    one_se: bool,
    slack: float,
    growth: Growth,
    work: Workspace,
    buffers: Buffers,
    leaves: np.ndarray,
    predicted: np.ndarray,
) -> None:
    """Fill in the leaf and the prediction of each training set's tree for each row of ``x``."""
    for index in range(len(sets.folds)):
        for row in range(len(buffers.fold)):
            buffers.weights[row], buffers.fold[row] = (
                sets.weights[index, row],
                sets.fold[index, row],
            )
        folds = sets.folds[index]
        test = x[:0], sample.labels
        count, alpha, _ = _cv_prune(
            criterion, sample, test, folds, one_se, slack, growth, work, buffers
        )
        find_leaves(work.nodes[:count], work.subsets, work.rules, alpha, x, leaves[index])
        for row in range(len(x)):
            leaf = work.nodes[leaves[index, row]]
            predicted[index, row] = leaf.value if slack else leaf.label


@step
def _cv_prune(
    criterion: Any,
    sample: Sample,
    test: tuple[np.ndarray, np.ndarray],
    folds: int,
    one_se: bool,
    slack: float,
    growth: Growth,
    work: Workspace,
    buffers: Buffers,
) -> tuple[int, float, float]:
    """Leave the full tree in ``work``. Return its nodes, the chosen α and the least CV loss.

    ``slack`` is 0 for errors, which are whole numbers, and positive for squared error. Errors
    need no sum of squares, so the errors on any ``test`` rows go through the pruning in its place.
    """
    pooled, root_loss, square = 0, 0.0, 0.0
    for fold in range(folds):
        for row in range(len(buffers.fold)):
            buffers.held_out[row] = buffers.weights[row] * (buffers.fold[row] == fold)
            buffers.train[row] = buffers.weights[row] - buffers.held_out[row]
        count, total = grow(criterion, None, None, sample, buffers.train, growth, work)
        nodes = work.nodes[:count]
        score_held_out(criterion, work, sample, buffers.held_out)
        if len(test[0]):
            _score_test_rows(nodes, test[0], test[1])
        links = weakest_links(nodes, total, slack, work.links, work.spare_links)
        pooled = pool_links(buffers.pooled, pooled, work.links[:links], buffers.spare)
        root_loss += nodes[0].held_out_loss
        square += nodes[0].held_out_square
    steps = trace_curve(buffers.pooled[:pooled], root_loss, buffers.starts, buffers.losses)
    if len(test[0]):
        buffers.fold_test_errors[0] = _least_test_errors(buffers.pooled[:pooled], square)

    count, total = grow(criterion, None, None, sample, buffers.weights, growth, work)
    weakest_links(work.nodes[:count], total, slack, work.links, work.spare_links)
    best = 0
    for at in range(steps):
        best = at if buffers.losses[at] < buffers.losses[best] else best
    lowest = buffers.losses[best]
    variance = lowest * (total - lowest) / total
    if slack:
        for at in range(pooled):
            square -= buffers.pooled[at].held_out_square * (
                buffers.pooled[at].alpha > buffers.starts[best]
            )
        variance = max(square - lowest * lowest / total, 0.0)
    limit = lowest + slack * root_loss + one_se * np.sqrt(variance)
    alpha = choose_alpha(buffers.starts[:steps], buffers.losses[:steps], limit, work.nodes[0].alpha)
    return count, alpha, lowest


@inline
def _score_test_rows(nodes: np.ndarray, x: np.ndarray, labels: np.ndarray) -> None:
    """Charge each node with the rows that it would get wrong as a leaf. No value is missing."""
    for at in range(len(nodes)):
        nodes[at].held_out_square = 0.0
    for row in range(len(x)):
        at = 0
        while True:
            node = nodes[at]
            node.held_out_square += node.label != labels[row]
            if node.feature == LEAF:
                break
            at = at + 1 if x[row, node.feature] <= node.threshold else node.right


@inline
def _least_test_errors(pooled: np.ndarray, root_errors: float) -> float:
    """Undo the cuts from the largest α down. Those at α = 0 are made in every pruned tree."""
    errors = least = root_errors
    for at in range(len(pooled) - 1, -1, -1):
        if pooled[at].alpha > 0:
            errors -= pooled[at].held_out_square
            least = min(least, errors)
    return least


@inline
def _write_boxes(nodes: np.ndarray, alpha: float, out: BatchFit, first: int) -> tuple[int, float]:
    """Write the pruned tree's leaves from row ``first`` on. Return their number and their loss."""
    box, loss, target = first, 0.0, 0
    while target < len(nodes):
        for feature in range(out.lower.shape[1]):
            out.lower[box, feature], out.upper[box, feature] = -np.inf, np.inf
        # Walk to the first leaf from `target` on; the next lies beyond the last left turn.
        at, beyond = 0, len(nodes)
        while nodes[at].alpha > alpha:
            node = nodes[at]
            if target < node.right:
                out.upper[box, node.feature] = node.threshold
                at, beyond = at + 1, node.right
            else:
                out.lower[box, node.feature] = node.threshold
                at = node.right
        out.label[box] = nodes[at].label
        box, loss, target = box + 1, loss + nodes[at].loss, beyond
    return box - first, loss
