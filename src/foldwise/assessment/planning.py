"""`foldwise.plan`: how many rows an interval of a given width needs."""

import math
from bisect import bisect_left
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from scipy.special import ndtri, owens_t, stdtrit

from foldwise import checks
from foldwise.errors import InputError
from foldwise.intervals.scales import wilson
from foldwise.options import check_level
from foldwise.output.blocks import Paragraph, as_page, as_text
from foldwise.output.files import write_whole
from foldwise.wording import count

_FORMAT = 1
# Below these the intervals are rough, so no plan asks for less.
_FEWEST_ROWS, _FEWEST_OF_A_CLASS = 30, 10
_MOST_ROWS = 10**15
# The headline's variance over that of a test set: about 1.3 for a stable learner, 1.8 for a
# tree, and 2 from existing predictions.
_WIDENING = 1.8


@dataclass(frozen=True, repr=False)
class SampleSize:
    """The ``rows`` at which the interval of ``metric``, near ``expected``, is ± ``margin``."""

    rows: int
    margin: float
    metric: str
    expected: float
    prevalence: float | None
    level: float

    def to_dict(self) -> dict[str, Any]:
        """The plan as plain values, as ``foldwise plan --json`` prints them."""
        return {"format": _FORMAT, "headline": self._paragraphs()[0], **asdict(self)}

    def to_html(self, path: str | PathLike[str]) -> None:
        """Write one self-contained page."""
        lead, *rest = self._paragraphs()
        blocks = [Paragraph("", lead), *map(Paragraph, rest)]
        write_whole(Path(path), as_page("How many rows?", blocks))

    def _paragraphs(self) -> list[str]:
        def half(rows: int) -> float:
            return half_width(rows, self.metric, self.expected, self.prevalence, self.level)

        def margin(rows: int) -> str:
            return points(float(f"{half(rows):.2g}"))

        def points(size: float) -> str:
            return f"±{size:g}" if self.metric == "auc" else f"±{100 * size:g} points"

        article, of_them = "an" if self.metric == "error" else "a", ""
        what = f"{article} {self.metric} near {100 * self.expected:.10g}%"
        if self.metric == "auc":
            what = f"an AUC near {self.expected:.10g}"
        if self.prevalence:
            of_them = f", {round(self.rows * self.prevalence):,} of them positive,"
        enough = half(self.rows) < 0.9 * self.margin
        caveat = (
            " Fewer would meet your margin, but make the interval unreliable." if enough else ""
        )
        return [
            f"About {count(self.rows, 'row')}{of_them} give {what} a {100 * self.level:.10g}% "
            f"interval of {margin(self.rows) if enough else points(self.margin)}.{caveat}",
            f"Half as many give {margin(self.rows // 2)}, and twice as many "
            f"{margin(2 * self.rows)}.",
            "This is for the headline interval of foldwise assess, with independent rows and a "
            "learner that has about reached that level. A very unstable learner needs more. With "
            "groups or a series, it may take up to that many groups or independent times.",
        ]

    def __repr__(self) -> str:
        return as_text(map(Paragraph, self._paragraphs()))


def plan(
    margin: float,
    *,
    error: float | None = None,
    auc: float | None = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    prevalence: float | None = None,
    level: float = 0.95,
) -> SampleSize:
    """How many rows `assess` needs for an interval of ± ``margin``.

    Parameters
    ----------
    margin : float
        The half-width that you want, such as 0.03.
    error : float, optional
        The error rate that you expect; 0.5 is the worst case.
    auc, sensitivity, specificity : float, optional
        Or one of these, as you expect it.
    prevalence : float, optional
        With one of those three, the share of rows in the positive class.
    level : float, default=0.95
        The interval's confidence level.

    Returns
    -------
    SampleSize
        With ``rows``, ``to_dict()`` and ``to_html()``.
    """
    asked = {"error": error, "auc": auc, "sensitivity": sensitivity, "specificity": specificity}
    given = [name for name in asked if asked[name] is not None]
    if len(given) != 1 or (error is None) == (prevalence is None):
        raise InputError(
            "Give the error that you expect, or else the AUC, sensitivity or specificity and the "
            "prevalence, the share of rows in the positive class."
        )
    (metric,) = given
    title = "AUC" if metric == "auc" else metric
    value = checks.between(asked[metric], f"The {title}, as a fraction,", 0, 1)
    margin = checks.between(margin, "The margin, as a fraction,", 0, 0.5)
    level, least = check_level(level), _FEWEST_ROWS
    if prevalence is not None:
        prevalence = checks.between(prevalence, "The prevalence, as a fraction,", 0, 1)
        rarer = max(min(prevalence, 1 - prevalence), 1 / _MOST_ROWS)
        least = max(least, round(_FEWEST_OF_A_CLASS / rarer))
    sizes = range(least, _MOST_ROWS)
    at = bisect_left(
        sizes, True, key=lambda n: half_width(n, metric, value, prevalence, level) <= margin
    )
    if at == len(sizes):
        raise InputError(f"That needs over {_MOST_ROWS:.0e} rows. Ask for a wider margin.")
    return SampleSize(sizes[at], margin, metric, value, prevalence, level)


def half_width(
    rows: int, metric: str, value: float, prevalence: float | None, level: float
) -> float:
    """The half-width that the headline interval should have. An AUC's scores count as binormal."""
    spread = value * (1 - value)
    if prevalence is None:
        trials = rows / _WIDENING
    elif metric != "auc":
        trials = rows * (prevalence if metric == "sensitivity" else 1 - prevalence) / _WIDENING
    else:
        # The variance of the share of the other class that a row is rightly ordered against.
        placement = max(spread - 2 * owens_t(ndtri(value), 1 / math.sqrt(3)), 1e-300)
        trials = rows * prevalence * (1 - prevalence) * min(spread / (_WIDENING * placement), 4)
    low, high = wilson(value, stdtrit(rows - 1, (1 + level) / 2) ** 2 / trials)
    return float(high - low) / 2
