"""What the held-out predictions show that could make an interval miss."""

from collections import Counter

import numpy as np
from scipy.special import stdtrit

from foldwise.data.dataset import Dataset
from foldwise.doubts.evidence import lag_one
from foldwise.metrics.metric import SQUARED, ZERO_ONE, Metric
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.splits.schemes import Run
from foldwise.wording import listing, quote

_FEWEST_INDEPENDENT_TIMES = 25
# Normal residuals have 3.
_HEAVY_KURTOSIS = 5


def cautions(data: Dataset, runs: list[Run], metric: Metric) -> list[Note]:
    """Why this metric's interval may not hold, judged by the runs of plain CV."""
    found = {
        "short_series": _short_series(data, runs[0]),
        "drift": _drift(data, runs[0]),
        "heavy_tails": _heavy_tails(data, runs[0], metric),
        "certain_miss": _certain_miss(data, runs[0], metric),
        "ignored_class": _ignored_class(data, runs, metric),
    }
    return [Note(code, text, is_alert=True) for code, text in found.items() if text]


def missed_class(errors: dict[str, float], sizes: dict[str, int], options: Options) -> list[Note]:
    """A rare class that is mostly missed, which an error rate hides."""
    missed = [
        f"{errors[label]:.0%} of {quote(label)}"
        for label, size in sizes.items()
        if errors.get(label, 0) > 0.5 and 2 * size < max(sizes.values())
    ]
    if not missed:
        return []
    text = (
        f"A rare class is mostly missed: the learner gets wrong {listing(missed, 4)}, which the "
        f"overall error hides. Judge it by {options.flag('metric', 'balanced_accuracy')}, or by "
        "the AUC or a cost."
    )
    return [Note("missed_class", text, is_alert=True)]


def perfect(data: Dataset, run: Run) -> list[Note]:
    """Predictions of a quantity that are its copy."""
    if data.labels or not (run.predicted[0] == data.target[run.rows]).all():
        return []
    text = "The predictions equal the truth in every row. Check that they are no copy of it."
    return [Note("perfect", text, is_alert=True)]


def _certain_miss(data: Dataset, run: Run, metric: Metric) -> str | None:
    if metric.name != "log_loss":
        return None
    if run.predicted[1 + data.target[run.rows], np.arange(len(run.rows))].min() >= 1e-6:
        return None
    return (
        "The learner gives some true classes a probability near 0. Those few rows decide the "
        "log loss, so its interval may be too narrow. The metric brier is steadier."
    )


def _heavy_tails(data: Dataset, run: Run, metric: Metric) -> str | None:
    if metric.name not in ("mse", "rmse", "r2"):
        return None
    squares = np.square(data.target[run.rows] - run.predicted[0])
    if (kurtosis := np.square(squares / (squares.mean() or 1)).mean()) <= _HEAVY_KURTOSIS:
        return None
    return (
        f"The errors have heavy tails (kurtosis {kurtosis:.0f}, against 3 if normal). A few rows "
        "decide the squared error, so the intervals of MSE, RMSE and R² may be too narrow. The "
        "metric mae is steadier."
    )


def _ignored_class(data: Dataset, runs: list[Run], metric: Metric) -> str | None:
    """Some fold models are constant and others are not, so the final one's metric is luck."""
    if data.X is None or not metric.is_gain or metric.needs_scores:
        return None
    ignored: Counter[int] = Counter()
    models = 0
    for rows, predicted, fold in runs:
        for at in np.unique(np.zeros(1) if fold is None else fold):
            said, models = predicted[:, fold == at], models + 1
            # A model with fine scores moves smoothly, whether or not they reach a class.
            if 2 * len(np.unique(said[-1][:1000])) <= len(said[-1][:1000]):
                ignored.update(np.setdiff1d(data.target[rows[fold == at]], said[0]).tolist())
    if not ignored or not data.labels:
        return None
    ((code, times),) = ignored.most_common(1)
    return (
        f"{times} of {models} fold models never predicted {quote(data.labels[code])}. The final "
        "model may or may not, so the intervals of recall, precision and F1 may miss. Weight the "
        "classes in the learner, or collect more rows of that class."
    )


def _short_series(data: Dataset, run: Run) -> str | None:
    if not data.dependence.in_time:
        return None
    time, times, truth = data.dependence.unit, data.dependence.units, data.target[run.rows]
    series, misses = data.target, truth - run.predicted[0]
    if data.labels:
        series, misses = series == np.bincount(series).argmax(), misses != 0
    alike = max(_alike_in_time(misses, time[run.rows]), _alike_in_time(series, time))
    # A short series understates its own correlation by about this much.
    corrected = np.clip(alike + (1 + 3 * alike) / times, 0, 1)
    if (worth := times * (1 - corrected) / (1 + corrected)) >= _FEWEST_INDEPENDENT_TIMES:
        return None
    return (
        f"The series is too short for its autocorrelation ({alike:.2f} at lag one): its "
        f"{times:,} times are worth about {max(worth, 2):.0f} independent ones, so the "
        "interval may be too narrow. Use a longer series, or predict changes instead of levels."
    )


def _alike_in_time(values: np.ndarray, time: np.ndarray) -> float:
    time = time - time.min()
    return lag_one(np.bincount(time, values) / np.bincount(time))


def _drift(data: Dataset, run: Run) -> str | None:
    """A trend in the stretches' errors at the 1% level, or a last stretch far above the others."""
    if not data.dependence.in_time:
        return None
    stretch = data.dependence.independent_part[run.rows] if data.X is None else run.fold
    assert stretch is not None
    loss = (ZERO_ONE if data.labels else SQUARED).values(data.target[run.rows], run.predicted)
    means = np.bincount(stretch, loss) / np.bincount(stretch)
    if np.ptp(means) == 0:
        return None
    count, (*earlier, last) = len(means), means / means.max()
    trend, limit = np.corrcoef(np.arange(count), [*earlier, last])[0, 1], stdtrit(count - 2, 0.995)
    jumps = last > np.mean(earlier) + 2 * max(np.mean(earlier), limit * np.std(earlier, ddof=1))
    if not jumps and trend**2 <= limit**2 / (limit**2 + count - 2):
        return None
    start, end = (f"{mean:,.0f}" if mean > 100 else f"{mean:.3g}" for mean in means[[0, -1]])
    return (
        f"The error drifts: it {'rises' if jumps or trend > 0 else 'falls'} from {start} in "
        f"the first stretch of time to {end} in the last. The interval is for the whole "
        "period, and may not hold for the future. Assess recent rows alone."
    )
