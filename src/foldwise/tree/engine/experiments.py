"""Many small two-class experiments in one call, so that Python's overhead is paid once."""

from typing import NamedTuple

import numpy as np

from foldwise.tree.engine.curve import choose_alpha, pool_links, trace_curve
from foldwise.tree.engine.grow import grow
from foldwise.tree.engine.jit import inline, kernel
from foldwise.tree.engine.layout import LINK, Sample, Settings, Workspace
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
    leaves: np.ndarray
    alpha: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    label: np.ndarray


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
    train: np.ndarray
    held_out: np.ndarray
    pooled: np.ndarray
    spare: np.ndarray
    starts: np.ndarray
    losses: np.ndarray
    test_leaves: np.ndarray


def new_buffers(rows: int, features: int, folds: int, test_rows: int) -> Buffers:
    links = rows * folds + 1
    return Buffers(
        entries=np.empty((features, rows), np.int64),
        kinds=np.empty(features, np.uint8),
        train=np.ones(rows),
        held_out=np.zeros(rows),
        pooled=np.empty(links, LINK),
        spare=np.empty(links, LINK),
        starts=np.empty(links),
        losses=np.empty(links),
        test_leaves=np.empty(test_rows, np.int64),
    )


@kernel
def run_experiments(
    batch: Batch,
    folds: int,
    one_se: bool,
    settings: Settings,
    work: Workspace,
    own: Buffers,
    out: BatchFit,
) -> int:
    """Fill ``out``, and return the number of leaves in all."""
    experiments, rows, features = batch.x.shape
    boxes = 0
    for index in range(experiments):
        sample = Sample(batch.x[index], batch.labels[index], own.entries, own.kinds)
        for feature in range(features):
            values, order = batch.columns[index, feature], batch.order[index, feature]
            own.kinds[feature] = pack(values, order, sample.labels, own.entries[feature])

        pooled, root_loss = 0, 0.0
        for fold in range(folds):
            for row in range(fold, rows, folds):
                own.train[row], own.held_out[row] = 0.0, 1.0
            count, total = grow(sample, own.train, settings, work)
            nodes = work.nodes[:count]
            score_held_out(nodes, work.subsets, sample.x, sample.labels, own.held_out)
            links = weakest_links(nodes, total, work.links, work.spare_links)
            pooled = pool_links(own.pooled, pooled, work.links[:links], own.spare)
            root_loss += nodes[0].held_out_loss
            for row in range(fold, rows, folds):
                own.train[row], own.held_out[row] = 1.0, 0.0
        steps = trace_curve(own.pooled[:pooled], root_loss, own.starts, own.losses)

        count, total = grow(sample, own.train, settings, work)
        nodes = work.nodes[:count]
        weakest_links(nodes, total, work.links, work.spare_links)
        alpha, lowest = choose_alpha(
            own.starts[:steps], own.losses[:steps], total, total, one_se, nodes[0].alpha
        )
        find_leaves(nodes, work.subsets, alpha, batch.x_test[index], own.test_leaves)
        wrong = 0
        for row in range(len(own.test_leaves)):
            wrong += nodes[own.test_leaves[row]].label != batch.test_labels[index, row]
        leaves, loss = _write_boxes(nodes, alpha, out, boxes)
        boxes += leaves
        out.cv_errors[index], out.test_errors[index], out.train_errors[index] = lowest, wrong, loss
        out.leaves[index], out.alpha[index] = leaves, alpha
    return boxes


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
