"""The method again, slowly and obviously, in exact fractions. Trees are nested dicts."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np


def class_weights(y, w):
    return [sum(w[y == label].tolist()) for label in range(y.max() + 1)]


def impurity(y, w, criterion):
    """Squared error, Gini impurity, or the exponential of entropy: all are fractions."""
    if criterion == "squared_error":
        return int(w @ y**2) - Fraction(int(w @ y) ** 2, int(w.sum()))
    parts = [part for part in class_weights(y, w) if part]
    total = sum(parts)
    if criterion == "entropy":
        return Fraction(total**total, math.prod(part**part for part in parts))
    return total - Fraction(sum(part * part for part in parts), total)


def split_impurity(y, w, left, criterion="gini"):
    sides = impurity(y[left], w[left], criterion), impurity(y[~left], w[~left], criterion)
    return math.prod(sides) if criterion == "entropy" else sum(sides)


def goes_left(values, threshold, missing_left):
    return np.where(np.isnan(values), missing_left, values <= threshold)


def candidates(x, w):
    for feature, values in enumerate(x.T):
        known = np.unique(values[~np.isnan(values)])
        cuts = [(low + high) / 2 for low, high in pairwise(known)]
        if np.isnan(values).any():
            yield from ((feature, cut, False) for cut in [*cuts, np.inf])
            yield from ((feature, cut, True) for cut in cuts)
        else:
            yield from ((feature, cut, 2 * w[values <= cut].sum() > w.sum()) for cut in cuts)


def leaf(y, w, criterion):
    if criterion == "squared_error":
        return {"label": Fraction(int(w @ y), int(w.sum())), "loss": impurity(y, w, criterion)}
    totals = class_weights(y, w)
    return {"label": int(np.argmax(totals)), "loss": sum(totals) - max(totals)}


def grow(x, y, w, criterion="gini", max_depth=None, min_samples_split=2, min_samples_leaf=1):
    node = leaf(y, w, criterion)
    if node["loss"] == 0 or max_depth == 0 or len(y) < min_samples_split:
        return node
    best = None
    for feature, threshold, missing_left in candidates(x, w):
        left = goes_left(x[:, feature], threshold, missing_left)
        if min(left.sum(), (~left).sum()) >= min_samples_leaf:
            value = split_impurity(y, w, left, criterion)
            if best is None or value < best[0]:
                best = value, (feature, threshold, missing_left), left
    if best:
        _, node["split"], left = best
        limits = max_depth and max_depth - 1, min_samples_split, min_samples_leaf
        node["children"] = [grow(x[s], y[s], w[s], criterion, *limits) for s in (left, ~left)]
    return node


def subtrees(node):
    """The leaves and loss of every subtree."""
    found = {(1, node["loss"])}
    if "children" in node:
        left, right = map(subtrees, node["children"])
        found |= {(a + b, u + v) for a, u in left for b, v in right}
    return found


def bends(node, total):
    """Each α at which the smallest best subtree changes, by comparing all subtrees."""
    options = subtrees(node)
    loss, leaves = min((loss, leaves) for leaves, loss in options)
    found = [Fraction(0)]
    while leaves > 1:
        alpha, leaves, loss = min(
            (Fraction(c - loss, (leaves - m) * total), m, c) for m, c in options if m < leaves
        )
        found.append(alpha)
    return found


def size_and_loss(node):
    if "children" not in node:
        return 1, node["loss"]
    (a, u), (b, v) = map(size_and_loss, node["children"])
    return a + b, u + v


def prune(node, alpha, total):
    leaf = {"label": node["label"], "loss": node["loss"]}
    if "children" not in node:
        return leaf
    kept = {**node, "children": [prune(child, alpha, total) for child in node["children"]]}
    leaves, loss = size_and_loss(kept)
    return leaf if node["loss"] - loss <= alpha * total * (leaves - 1) else kept


def predict(node, x):
    if "children" not in node:
        return np.full(len(x), node["label"])
    feature, threshold, missing_left = node["split"]
    left, right = (predict(child, x) for child in node["children"])
    return np.where(goes_left(x[:, feature], threshold, missing_left), left, right)


def cv_curve(x, y, w, splits, **options):
    """The first α and the pooled loss of each step, by pruning again at every α."""
    folds = [(grow(x[a], y[a], w[a], **options), int(w[a].sum()), b) for a, b in splits]
    steps = []
    for alpha in sorted({alpha for tree, total, _ in folds for alpha in bends(tree, total)}):
        loss = 0
        for tree, total, b in folds:
            errors = predict(prune(tree, alpha, total), x[b]) - y[b]
            squared = options.get("criterion") == "squared_error"
            loss += sum((w[b] * (errors**2 if squared else errors != 0)).tolist())
        if not steps or loss != steps[-1][1]:
            steps.append((alpha, loss))
    return steps


def least_fold_test_errors(x, y, splits, x_test, y_test, **options):
    """The fold trees' errors on a test set, added up, at the α where they are fewest."""
    trees = [(grow(x[a], y[a], np.ones(len(a), int), **options), len(a)) for a, _ in splits]
    return min(
        sum((predict(prune(tree, alpha, rows), x_test) != y_test).sum() for tree, rows in trees)
        for alpha in {alpha for tree, rows in trees for alpha in bends(tree, rows)}
    )


def surrogate_split(x, y, w):
    """The rows that the root sends left with surrogates, and each feature's adjusted agreement."""

    def cuts(feature):
        known = np.unique(x[:, feature][~np.isnan(x[:, feature])])
        return [(feature, (low + high) / 2) for low, high in pairwise(known)]

    def fall(split):
        has, left = ~np.isnan(x[:, split[0]]), x[:, split[0]] <= split[1]
        return impurity(y[has], w[has], "gini") - split_impurity(y[has], w[has], left[has])

    primary, threshold = max((cut for at in range(x.shape[1]) for cut in cuts(at)), key=fall)
    has, left = ~np.isnan(x[:, primary]), x[:, primary] <= threshold
    weights = w[has & left].sum(), w[has & ~left].sum()
    rules = []
    for feature in sorted(set(range(x.shape[1])) - {primary}):
        both, options = has & ~np.isnan(x[:, feature]), []
        for _, cut in cuts(feature):
            low = x[:, feature] <= cut
            if min((both & low).sum(), (both & ~low).sum()) >= 2:
                options += [(w[both & (way == left)].sum(), feature, way) for way in (low, ~low)]
        rules += sorted(options, key=lambda rule: -rule[0])[:1]
    rules = [rule for rule in sorted(rules, key=lambda rule: -rule[0]) if rule[0] > max(weights)]
    rules, credits = [(sum(weights), primary, left), *rules[:5]], np.zeros(x.shape[1])
    goes_left = np.full(len(x), weights[0] > weights[1])
    for agreed, feature, way in reversed(rules):
        goes_left = np.where(np.isnan(x[:, feature]), goes_left, way)
        credits[feature] = (agreed - max(weights)) / min(weights)
    return goes_left, credits


def chosen_alpha(steps, rows, rule, root_alpha):
    lowest = min(loss for _, loss in steps)
    limit = lowest + (rule == "1se") * math.sqrt(lowest * (rows - lowest) / rows)
    at = max(at for at, (_, loss) in enumerate(steps) if loss <= limit)
    if at == len(steps) - 1:
        return max(2 * steps[at][0], root_alpha)
    return (steps[at][0] + steps[at + 1][0]) / 2


def striped_splits(rows, folds):
    fold = np.arange(rows) % folds
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(min(folds, rows))]
