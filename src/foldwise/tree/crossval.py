"""Grow the full tree and one tree for each split, on any number of threads, and pool the folds."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from foldwise.splits.split import Split
from foldwise.tree.engine.curve import choose_alpha
from foldwise.tree.engine.framed_grow import grow_framed, repays_frames, suits_frames
from foldwise.tree.engine.frames import new_frames
from foldwise.tree.engine.grow import grow
from foldwise.tree.engine.layout import (
    CATEGORICAL,
    LEAF,
    MOST_RULES,
    PENALISED,
    SLACK,
    Growth,
    Sample,
    Workspace,
    new_levels,
    new_sample,
    new_workspace,
)
from foldwise.tree.engine.presort import pack
from foldwise.tree.engine.prune import weakest_links
from foldwise.tree.engine.route import score_held_out
from foldwise.tree.engine.subsets import MOST_LEVELS_SEARCHED_IN_FULL
from foldwise.tree.engine.surrogates import Surrogates
from foldwise.tree.grown import Tree, build_tree
from foldwise.tree.tasks import Task

# An α is a small difference of large losses, so it rounds more than they do.
_SAME_ALPHA = 2.0**-36


class Curve(NamedTuple):
    """The pooled held-out loss, as a step function of α."""

    starts: np.ndarray
    losses: np.ndarray
    total: float  # the held-out weight
    rows: float  # how many equally weighted rows would be as informative (Kish)
    deviations: np.ndarray | None = None  # of a row's loss, unless that is 0 or 1

    def errors(self) -> np.ndarray:
        return self.losses / self.total

    def standard_errors(self) -> np.ndarray:
        if self.deviations is None:
            return np.sqrt(self.errors() * (1 - self.errors()) / self.rows)
        return self.deviations / np.sqrt(self.rows)

    def step_at(self, alpha: Any) -> Any:
        return np.searchsorted(self.starts, alpha, side="right") - 1

    def choose(self, one_se: bool, root_alpha: float) -> float:
        """The α of the last step that is lowest, or within one standard error of that."""
        lowest = self.losses.min()
        if self.deviations is None:
            limit = lowest + one_se * np.sqrt(lowest * (self.total - lowest) / self.rows)
        else:
            error = self.standard_errors()[self.losses.argmin()]
            limit = lowest * (1 + SLACK) + one_se * error * self.total
        return choose_alpha(self.starts, self.losses, limit, root_alpha)


def cross_validate(
    x: np.ndarray,
    levels: list[int | None],
    task: Task,
    weights: np.ndarray,
    splits: Sequence[Split],
    growth: Growth,
    surrogates: bool,
    penalise_levels: bool,
    threads: int,
) -> tuple[Tree, Curve]:
    """The tree of all rows, and the CV curve. ``levels`` counts each feature's categories."""
    sample, (rows, features) = new_sample(x, task.labels), x.shape
    most_levels = max(0 if count is None else count + 1 for count in levels)
    thread, tested, mass = threading.local(), np.zeros(rows, bool), task.mass(weights)
    slack = 0.0 if task.is_exact else SLACK

    def grow_tree(criterion: Any, trained: np.ndarray, grown_on: np.ndarray) -> int:
        """Grow one tree in this thread's workspace, and count its nodes."""
        if not hasattr(thread, "work"):
            rules = MOST_RULES if surrogates else 0
            thread.work = new_workspace(rows, features, task.classes, growth, most_levels, rules)
        if not surrogates and repays_frames(sample) and suits_frames(criterion, growth, sample):
            if not hasattr(thread, "frames"):
                thread.frames = new_frames(sample, task.classes)
            return grow_framed(thread.frames, criterion, sample, grown_on, growth, thread.work)
        tally = new_levels(most_levels, task.classes) if most_levels else None
        asked = Surrogates(trained, np.empty(rows, np.int64)) if surrogates else None
        while True:
            if count := grow(criterion, tally, asked, sample, grown_on, growth, thread.work)[0]:
                return count
            room = 2 * len(thread.work.subsets)
            thread.work = thread.work._replace(subsets=np.empty(room, np.int32))

    def fit(at: int | None) -> Any:
        """The arrays of the full tree; or a fold's changes in loss and its held-out weight."""
        split = None if at is None else splits[at]
        trained = weights if split is None else weights * np.bincount(split.train, minlength=rows)
        criterion, grown_on, total = task.weigh(trained, growth.entropy)
        count = grow_tree(criterion, trained, grown_on)
        work: Workspace = thread.work
        nodes = work.nodes[:count]
        if split is None:
            weakest_links(nodes, total, slack, work.links, work.spare_links)
            vars(thread).clear()
            return nodes, work.subsets, work.rules
        tested[split.test] = True
        held_out = mass * np.bincount(split.test, minlength=rows)
        score_held_out(task.scored(criterion), work, sample, held_out)
        links = work.links[: weakest_links(nodes, total, slack, work.links, work.spare_links)]
        changes = [links[name] for name in ("alpha", "held_out_loss", "held_out_square")]
        matters = (changes[1] != 0) | (changes[2] != 0)
        leaves = nodes["feature"] == LEAF
        unpruned = [nodes[name][leaves].sum() for name in ("held_out_loss", "held_out_square")]
        steps = np.column_stack([[0, *unpruned], [change[matters] for change in changes]])
        return steps, held_out.sum()

    with _mapper(min(threads, len(splits) + 1)) as run:
        list(run(lambda at: _presort(sample, at, levels[at], penalise_levels), range(features)))
        # The full tree comes last, so that it can stay in its workspace.
        *folds, (nodes, subsets, rules) = run(fit, [*range(len(splits)), None])
    sample = sample._replace(entries=np.empty(0))
    if slack:
        nodes["alpha"] = _tied(nodes["alpha"])
    held_out = mass[tested]
    curve = _pool(folds, float(held_out.sum() ** 2 / np.square(held_out).sum()), slack)
    tree = build_tree(nodes, subsets, rules, x, task.labels, mass)
    return task.finish(tree, curve, x, weights)


@contextmanager
def _mapper(threads: int) -> Iterator[Callable[..., Iterator[Any]]]:
    if threads == 1:
        yield map
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield pool.map


def _presort(sample: Sample, feature: int, levels: int | None, penalise_levels: bool) -> None:
    values = sample.x[:, feature].copy()
    kind = pack(values, _order(values), sample.labels, sample.entries[feature])
    if levels is not None:
        kind = (
            PENALISED if penalise_levels and levels > MOST_LEVELS_SEARCHED_IN_FULL else CATEGORICAL
        )
    sample.kinds[feature] = kind


def _order(values: np.ndarray) -> np.ndarray:
    """A stable ``argsort``, sooner: numpy sorts plain numbers in vectors, and runs by merging."""
    keys, row_bits = np.fmin(values, np.inf).view(np.int64), 2 ** len(values).bit_length() - 1
    # Whole numbers in the order of the values, whose last bits give way to the row.
    keys ^= keys >> 63 & 2**63 - 1
    rough = np.sort(keys & ~row_bits | np.arange(len(values))) & row_bits
    return rough[values[rough].argsort(kind="stable")]


def _pool(folds: list[tuple[np.ndarray, float]], rows: float, slack: float) -> Curve:
    """Add up from α = 0, since the root's loss may be so large that it would swamp the rest."""
    alphas, *changes = np.hstack([steps for steps, _ in folds])
    total = sum(weight for _, weight in folds)
    starts, step = np.unique(_tied(alphas) if slack else alphas, return_inverse=True)
    losses, squares = (np.bincount(step, change).cumsum() for change in changes)
    losses[losses <= slack * np.maximum.accumulate(losses) / 64] = 0.0
    new = np.append(True, abs(np.diff(losses)) > slack * losses[1:] / 64)
    losses, squares = losses[new], squares[new] * (losses[new] > 0)
    deviations = np.sqrt(np.maximum(squares / total - (losses / total) ** 2, 0))
    return Curve(starts[new], losses, float(total), rows, deviations if slack else None)


def _tied(alphas: np.ndarray) -> np.ndarray:
    """Give values that only rounding has parted the least of them, and none less than 0."""
    values, place = np.unique(np.maximum(alphas, 0), return_inverse=True)
    is_new = np.append(True, np.diff(values) > _SAME_ALPHA * values[1:])
    return values[is_new][is_new.cumsum() - 1][place]
