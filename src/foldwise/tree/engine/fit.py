"""One tree from start to end: grow it, score the held-out rows, and find its weakest links."""

import numpy as np

from foldwise.tree.engine.grow import grow
from foldwise.tree.engine.jit import kernel
from foldwise.tree.engine.layout import Sample, Settings, Workspace
from foldwise.tree.engine.prune import weakest_links
from foldwise.tree.engine.route import score_held_out


@kernel
def fit_tree(
    sample: Sample, train: np.ndarray, held_out: np.ndarray, settings: Settings, work: Workspace
) -> tuple[int, int]:
    """Fill ``work.nodes`` and ``work.links`` and count both, given each row's two weights."""
    count, total = grow(sample, train, settings, work)
    nodes = work.nodes[:count]
    score_held_out(nodes, work.subsets, sample.x, sample.labels, held_out)
    return count, weakest_links(nodes, total, work.links, work.spare_links)
