"""The arrays that kernels share."""

from typing import NamedTuple

import numpy as np

# An entry of a sorted list packs, from the top: its value's rank, its row, its label's lowest bit.
RANK_SHIFT = 32
MISSING_RANK = 2**31 - 1

# Kinds of feature: numbers that never repeat, numbers that do, and category codes.
DISTINCT, TIED, CATEGORICAL = 0, 1, 2

LEAF = -1

# The two-class search reads this many entries at once, so the lists are padded at the end.
WORD = 64

# Nodes lie in preorder: a left child follows its parent, and a subtree is a slice.
NODE = np.dtype(
    [
        ("threshold", "f8"),  # values up to this go left; NaN where categories are split
        ("alpha", "f8"),  # from this α on it is a leaf, unless an ancestor already is
        ("loss", "f8"),  # training weight that it would misclassify as a leaf
        ("held_out_loss", "f8"),
        ("subset_start", "i4"),  # the slice of `subsets` that lists the categories going left
        ("subset_end", "i4"),
        ("feature", "i4"),  # or LEAF
        ("right", "i4"),
        ("end", "i4"),  # where its subtree's slice ends
        ("label", "i4"),
        ("links", "i4"),  # how many links its subtree has; pruning's bookkeeping
        ("missing_left", "i4"),
    ],
    align=True,
)

# What changes when α reaches `alpha` and the weakest links are cut.
LINK = np.dtype([("alpha", "f8"), ("loss", "f8"), ("leaves", "f8"), ("held_out_loss", "f8")])


class Sample(NamedTuple):
    """Training data, sorted once for all folds."""

    x: np.ndarray  # (rows, features)
    labels: np.ndarray  # 0, 1, …
    entries: np.ndarray  # (features, rows), each list in order of value, missing values last
    kinds: np.ndarray


class Settings(NamedTuple):
    """How to grow a tree."""

    entropy: bool
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int


class Tally(NamedTuple):
    """Class weights in the node that is being split."""

    total: np.ndarray
    left: np.ndarray
    block: np.ndarray  # in the next few entries
    present: np.ndarray  # the classes that the node holds, first
    xlogx: np.ndarray  # v·log(v) for small whole v


class Levels(NamedTuple):
    """The categories of one feature in the node that is being split."""

    weights: np.ndarray  # (levels, classes)
    rows: np.ndarray
    share: np.ndarray
    order: np.ndarray
    chosen: np.ndarray  # one side of the best subset split so far


class Workspace(NamedTuple):
    """One thread's buffers, reused from tree to tree."""

    lists: np.ndarray  # the entries of the training rows; a node owns the same slice of each list
    scratch: np.ndarray
    goes_left: np.ndarray
    pending: np.ndarray  # right children yet to grow: start, end, ones, depth, parent
    tally: Tally
    levels: Levels
    nodes: np.ndarray
    subsets: np.ndarray
    links: np.ndarray
    spare_links: np.ndarray


def new_sample(x: np.ndarray, labels: np.ndarray) -> Sample:
    """A sample whose lists `presort` has yet to fill."""
    rows, features = x.shape
    entries = np.empty((features, rows), np.int64)
    return Sample(x, labels, entries, np.zeros(features, np.uint8))


def new_workspace(
    rows: int, features: int, classes: int, settings: Settings, levels: int = 0
) -> Workspace:
    """Buffers for the worst case. Pages that a tree never reaches cost no memory."""
    whole = np.arange(rows + 1.0 if settings.entropy else 1.0)
    xlogx = whole * np.log(np.maximum(whole, 1))
    total, left, block = np.empty((3, classes))
    return Workspace(
        lists=np.empty((features, rows + WORD + 1), np.int64),
        scratch=np.empty(rows + 1, np.int64),
        goes_left=np.empty(rows, np.uint8),
        pending=np.empty((rows, 5), np.int64),
        tally=Tally(total, left, block, np.empty(classes, np.uint32), xlogx),
        levels=Levels(
            weights=np.empty((levels, classes)),
            rows=np.empty(levels, np.int64),
            share=np.empty(levels),
            order=np.empty(levels, np.int64),
            chosen=np.empty(levels, np.bool_),
        ),
        nodes=np.empty(2 * rows, NODE),
        # Only a split's lighter side is listed, and a weight below 2**53 halves at most 53 times.
        subsets=np.empty(rows * min(levels, 53), np.int32),
        links=np.empty(rows, LINK),
        spare_links=np.empty(rows, LINK),
    )
