"""Grow the full tree and one tree for each split, on any number of threads, and pool the folds."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from foldwise.tree.engine.curve import choose_alpha, pool_links, trace_curve
from foldwise.tree.engine.grow import grow
from foldwise.tree.engine.layout import (
    CATEGORICAL,
    LINK,
    Sample,
    Settings,
    Workspace,
    new_sample,
    new_workspace,
)
from foldwise.tree.engine.presort import pack
from foldwise.tree.engine.prune import weakest_links
from foldwise.tree.engine.route import score_held_out
from foldwise.tree.grown import Tree, build_tree


class Split(NamedTuple):
    """Row numbers. A row counts as often as it is listed."""

    train: np.ndarray | None  # None for all rows but the test rows
    test: np.ndarray


class Curve(NamedTuple):
    """The pooled held-out loss, as a step function of α."""

    starts: np.ndarray
    losses: np.ndarray
    total: float  # the held-out weight
    rows: float  # how many equally weighted rows would be as informative (Kish)

    def errors(self) -> np.ndarray:
        return self.losses / self.total

    def standard_errors(self) -> np.ndarray:
        return np.sqrt(self.errors() * (1 - self.errors()) / self.rows)

    def step_at(self, alpha: Any) -> Any:
        return np.searchsorted(self.starts, alpha, side="right") - 1

    def choose(self, one_se: bool, root_alpha: float) -> float:
        # Copies, since a model that joblib mapped from disk is read-only.
        starts, losses = np.array(self.starts), np.array(self.losses)
        return choose_alpha(starts, losses, self.total, self.rows, one_se, root_alpha)[0]


def cross_validate(
    x: np.ndarray,
    levels: list[int | None],
    labels: np.ndarray,
    weights: np.ndarray,
    splits: list[Split],
    settings: Settings,
    threads: int,
) -> tuple[Tree, Curve]:
    """The tree of all rows, and the CV curve. ``levels`` counts each feature's categories."""
    sample = new_sample(x, labels)
    classes = int(labels.max()) + 1
    most_levels = max(0 if count is None else count + 1 for count in levels)
    own = threading.local()

    def fit(split: Split | None) -> Any:
        if not hasattr(own, "work"):
            own.work = new_workspace(len(x), len(levels), classes, settings, most_levels)
        if split is None:
            return _fit_all(sample, weights, settings, own.work)
        return _fit_fold(sample, weights, split, settings, own.work)

    with _mapper(min(threads, len(splits) + 1)) as run:
        list(run(lambda at: _presort(sample, at, levels[at] is not None), range(len(levels))))
        tree, *folds = run(fit, [None, *splits])
    tested = weights[np.bincount(np.concatenate([s.test for s in splits]), minlength=len(x)) > 0]
    return tree, _pool(folds, float(tested.sum() ** 2 / np.square(tested).sum()))


def _fit_all(sample: Sample, weights: np.ndarray, settings: Settings, work: Workspace) -> Tree:
    count, total = grow(sample, weights, settings, work)
    nodes = work.nodes[:count]
    weakest_links(nodes, total, work.links, work.spare_links)
    return build_tree(nodes, work.subsets, sample.x, sample.labels, weights)


def _fit_fold(
    sample: Sample, weights: np.ndarray, split: Split, settings: Settings, work: Workspace
) -> tuple[np.ndarray, float, float]:
    """The fold's links, its root's held-out loss, and its held-out weight."""
    tested = np.bincount(split.test, minlength=len(weights))
    trained = (
        tested == 0 if split.train is None else np.bincount(split.train, minlength=len(weights))
    )
    count, total = grow(sample, weights * trained, settings, work)
    nodes, held_out = work.nodes[:count], weights * tested
    score_held_out(nodes, work.subsets, sample.x, sample.labels, held_out)
    links = weakest_links(nodes, total, work.links, work.spare_links)
    return work.links[:links].copy(), nodes["held_out_loss"][0], held_out.sum()


@contextmanager
def _mapper(threads: int) -> Iterator[Callable[..., Iterator[Any]]]:
    if threads == 1:
        yield map
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield pool.map


def _presort(sample: Sample, feature: int, categorical: bool) -> None:
    values = sample.x[:, feature].copy()
    # NaN would send numpy to a slower sort. Infinity, which the data never hold, is last too.
    order = np.fmin(values, np.inf).argsort()
    kind = pack(values, order, sample.labels, sample.entries[feature])
    sample.kinds[feature] = CATEGORICAL if categorical else kind


def _pool(folds: list[tuple[np.ndarray, float, float]], rows: float) -> Curve:
    runs, root_losses, totals = zip(*folds, strict=True)
    room = sum(map(len, runs)) + 1
    pooled, spare = np.empty((2, room), LINK)
    count = 0
    for links in runs:
        count = pool_links(pooled, count, links, spare)
    starts, losses = np.empty((2, room))
    steps = trace_curve(pooled[:count], float(sum(root_losses)), starts, losses)
    return Curve(starts[:steps].copy(), losses[:steps].copy(), float(sum(totals)), rows)
