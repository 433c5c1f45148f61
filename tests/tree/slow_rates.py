"""Trees of counts and of times again, slowly and obviously, in decimals of 50 digits."""

from decimal import Decimal, localcontext
from functools import wraps
from itertools import pairwise

import numpy as np

from tests.tree.slow import candidates, goes_left, predict, prune, subtrees

TIE = Decimal("1e-35")


def precisely(function):
    @wraps(function)
    def wrapped(*arguments, **options):
        with localcontext(prec=50):
            return function(*arguments, **options)

    return wrapped


def decimals(values):
    return np.array([Decimal(float(value)) for value in values])


def deviance(events, expected):
    return 2 * ((events * (events / expected).ln() if events else 0) - events + expected)


def cumulative_hazard(events, times, w):
    """As a function of time. Between the times of events the hazard is constant."""
    ends = [0, *sorted(set(times[events > 0]))[:-1], max(times)]
    spans = []
    for start, end in pairwise(ends):
        lived = np.array([min(max(time, start), end) - start for time in times])
        spans.append(
            (start, end, (w * events)[(times > start) & (times <= end)].sum() / (w @ lived))
        )
    return lambda time: sum(rate * (min(max(time, a), b) - a) for a, b, rate in spans)


def grow(x, events, exposure, w, overall, min_samples_leaf=1):
    def fit(rows):
        count = w[rows] @ events[rows]
        return count * (count / (w[rows] @ exposure[rows])).ln() if count else 0

    rate = (1 + w @ events) / (1 / overall + w @ exposure)
    node = {"label": rate, "loss": w @ np.array(list(map(deviance, events, rate * exposure)))}
    rates, best = events / exposure, None
    for split in candidates(x, w) if max(rates) - min(rates) > TIE else ():
        left = goes_left(x[:, split[0]], *split[1:])
        if min(left.sum(), (~left).sum()) >= min_samples_leaf:
            value = fit(left) + fit(~left)
            if best is None or value > best[0] + TIE:
                best = value, split, left
    if best:
        _, node["split"], left = best
        node["children"] = [
            grow(x[s], events[s], exposure[s], w[s], overall, min_samples_leaf)
            for s in (left, ~left)
        ]
    return node


def fitted(x, events, times, w, train, is_survival, **options):
    """The full tree of the training rows, and the exposure that it gives to every row."""
    exposure = times
    if is_survival:
        exposure = np.array(
            list(map(cumulative_hazard(events[train], times[train], w[train]), times))
        )
    overall = (w[train] @ events[train]) / (w[train] @ exposure[train])
    return grow(x[train], events[train], exposure[train], w[train], overall, **options), exposure


@precisely
def everything(x, events, times, w, splits, alphas, is_survival, **options):
    """At each α, the predictions and the CV deviance; and the least deviance of each size."""
    events, times, w, alphas = map(decimals, (events, times, w, alphas))
    tree = fitted(x, events, times, w, slice(None), is_survival, **options)[0]
    predicted = [predict(prune(tree, alpha, w.sum()), x) for alpha in alphas]
    errors = np.zeros(len(alphas), object)
    for train, test in splits:
        own, exposure = fitted(x, events, times, w, train, is_survival, **options)
        for at, alpha in enumerate(alphas):
            expected = predict(prune(own, alpha, w[train].sum()), x[test]) * exposure[test]
            errors[at] += w[test] @ np.array(list(map(deviance, events[test], expected)))
    least = {}
    for leaves, loss in sorted(subtrees(prune(tree, 0, w.sum())), reverse=True):
        least[leaves] = float(loss / w.sum())
    return np.array(predicted, float), (errors / w.sum()).astype(float), least
