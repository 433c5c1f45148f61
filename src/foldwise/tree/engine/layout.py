"""The arrays that kernels share."""

from typing import NamedTuple

import numpy as np

from foldwise.tree.options import TreeOptions

# An entry of a sorted list packs, from the top: its value's rank, its label's lowest bits, its row.
LABEL_SHIFT, RANK_SHIFT = 32, 36
MOST_LABELS = 2 ** (RANK_SHIFT - LABEL_SHIFT)
MISSING_RANK = 2 ** (63 - RANK_SHIFT) - 1
MOST_ROWS = MISSING_RANK - 1

# Kinds of feature: numbers that never repeat, numbers that do, category codes, and those of a
# feature that must pay for its many levels.
DISTINCT, TIED, CATEGORICAL, PENALISED = 0, 1, 2, 3

LEAF = -1

# The two-class search reads this many entries at once, so the lists are padded at the end.
WORD = 64

# Sums of losses that are no whole numbers round. Within this share of their size they are equal.
SLACK = 2.0**-40

# A split and five surrogates.
MOST_RULES = 6

# Nodes lie in preorder: a left child follows its parent, and a subtree is a slice.
NODE = np.dtype(
    [
        ("threshold", "f8"),  # values up to this go left; NaN where categories are split
        ("alpha", "f8"),  # from this α on it is a leaf, unless an ancestor already is
        ("loss", "f8"),  # on its training rows, as a leaf
        ("value", "f8"),  # the mean or the rate, in a tree that has no classes
        ("held_out_loss", "f8"),
        ("held_out_square", "f8"),  # the weighted sum of the squares of those losses
        ("rule_start", "i4"),  # its slice of `rules`, if the tree has surrogates
        ("rule_end", "i4"),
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

# A node's own split or a surrogate. Its slice of `subsets` lists 2·category, plus 1 to go left.
RULE = np.dtype(
    [
        ("threshold", "f8"),
        ("agreement", "f8"),  # the share of the weight that it sends the split's way
        ("credit", "f8"),  # its part in the feature's importance
        ("subset_start", "i4"),
        ("subset_end", "i4"),
        ("feature", "i4"),
        ("low_left", "i4"),  # whether values up to the threshold go left
    ],
    align=True,
)

# What changes when α reaches `alpha` and the weakest links are cut.
LINK = np.dtype(
    [(name, "f8") for name in ("alpha", "loss", "leaves", "held_out_loss", "held_out_square")]
)


class Sample(NamedTuple):
    """Training data, sorted once for all folds."""

    x: np.ndarray  # (rows, features)
    labels: np.ndarray  # 0, 1, …
    entries: np.ndarray  # (features, rows), each list in order of value, missing values last
    kinds: np.ndarray


class Growth(NamedTuple):
    """How to grow a tree."""

    entropy: bool
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int

    @classmethod
    def of(cls, options: TreeOptions) -> "Growth":
        """Limits are capped where no data could tell the difference."""
        limits = options.max_depth or 2**31, options.min_samples_split, options.min_samples_leaf
        return cls(options.criterion == "entropy", *(min(int(limit), 2**31) for limit in limits))


class Tally(NamedTuple):
    """Class weights in the node that is being split. Other criteria keep their sums there."""

    total: np.ndarray
    left: np.ndarray
    block: np.ndarray  # in the next few entries
    present: np.ndarray  # the classes that the node holds, first
    ones: np.ndarray  # how many rows are in the second of two classes
    xlogx: np.ndarray  # v·log(v) for small whole v
    words: np.ndarray  # for each class, a bit for each of the next few entries
    residuals: np.ndarray  # each row's weight × (y − the node's mean)


class Levels(NamedTuple):
    """The categories of one feature in the node that is being split."""

    weights: np.ndarray  # (levels, classes)
    mass: np.ndarray
    rows: np.ndarray
    share: np.ndarray
    order: np.ndarray
    place: np.ndarray  # of each level among the others, once the rare ones are pooled
    chosen: np.ndarray  # one side of the best subset split so far


class Workspace(NamedTuple):
    """One thread's buffers, reused from tree to tree."""

    lists: np.ndarray  # the entries of the training rows; a node owns the same slice of each list
    scratch: np.ndarray
    goes_left: np.ndarray
    pending: np.ndarray  # right children yet to grow: start, end, ones, depth, parent
    tally: Tally
    nodes: np.ndarray
    subsets: np.ndarray
    rules: np.ndarray
    links: np.ndarray
    spare_links: np.ndarray


def new_sample(x: np.ndarray, labels: np.ndarray) -> Sample:
    """A sample whose lists `presort` has yet to fill."""
    rows, features = x.shape
    entries = np.empty((features, rows), np.int64)
    return Sample(x, labels, entries, np.zeros(features, np.uint8))


def new_levels(levels: int, classes: int) -> Levels:
    mass, share = np.empty((2, levels))
    rows, order, place = np.empty((3, levels), np.int64)
    chosen = np.empty(levels, np.bool_)
    return Levels(np.empty((levels, classes)), mass, rows, share, order, place, chosen)


def new_workspace(
    rows: int, features: int, classes: int, growth: Growth, levels: int = 0, rules: int = 0
) -> Workspace:
    """Buffers for the worst case. Pages that a tree never reaches cost no memory."""
    whole = np.arange(rows + 1.0 if growth.entropy else 1.0)
    xlogx = whole * np.log(np.maximum(whole, 1))
    return Workspace(
        lists=np.empty((features, rows + WORD + 1), np.int64),
        scratch=np.empty(rows + WORD, np.int64),
        goes_left=np.empty(rows, np.uint8),
        pending=np.empty((rows, 5), np.int64),
        tally=Tally(
            total=np.empty(classes),
            left=np.empty(classes),
            block=np.empty(classes),
            present=np.empty(classes, np.uint32),
            ones=np.empty(1, np.int64),
            xlogx=xlogx,
            words=np.empty(classes, np.int64),
            residuals=np.empty(rows),
        ),
        nodes=np.empty(2 * rows, NODE),
        # Only a split's lighter side is listed, and a weight below 2**53 halves at most 53 times.
        subsets=np.empty(rows * min(levels, 53), np.int32),
        rules=np.empty(rows * rules, RULE),
        links=np.empty(rows, LINK),
        spare_links=np.empty(rows, LINK),
    )
