"""The results that users get. Pickles name this module."""

import json
import math
from dataclasses import asdict
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from foldwise.assessment import sentences, stored, summary
from foldwise.assessment.findings import Estimate, Findings
from foldwise.output.blocks import as_html, as_text
from foldwise.output.files import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Assessment(Findings):
    """How well a learner does on a data set, and how far that can be trusted."""

    @classmethod
    def from_dict(cls, record: dict[str, Any]) -> Self:
        """The result that `to_dict` gave, or that ``assessment.json`` holds, in any release."""
        return cls(**stored.from_record(record, details=True))

    @property
    def metrics(self) -> dict[str, Estimate]:
        """By name, each metric's ``estimate``, ``interval`` and ``baseline``, headline first."""
        return dict(self.answer.metrics)

    @property
    def error(self) -> float:
        """The share of wrong predictions or the mean squared error. NaN for scores with no cut.

        For the time to an event it is the first metric, such as the C-index.
        """
        loss = self.metrics.get(self.loss_name)
        return loss.estimate if loss else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """The interval of `error`. An end that the data cannot support is infinite."""
        loss = self.metrics.get(self.loss_name)
        return loss.interval if loss else (math.nan, math.nan)

    @property
    def warnings(self) -> list[str]:
        """The text of each of the ``notes``: why an interval is lacking, then what was settled."""
        return [note.text for note in self.notes]

    @property
    def passed(self) -> bool:
        """Whether each interval keeps its limit of ``require``."""
        return all(required.is_met for required in self.requirements)

    @property
    def predictions(self) -> pd.DataFrame | None:
        """Each held-out prediction, with its ``row``, ``repeat`` and ``fold``, if it fitted."""
        return self.held_out() if self.held_out else None

    def to_dict(self) -> dict[str, Any]:
        """All results as plain values, as ``foldwise assess --json`` prints them."""
        words = {"headline": sentences.headline(self), "verdict": sentences.verdict(self)}
        words |= {"more_rows": sentences.more_rows(self), "assumes": sentences.limits(self)}
        if self.places:
            words["ranking"] = f"{sentences.standing(self)} {words['headline']}"
        record = {"format": stored.FORMAT, **words, **stored.to_record(self, self.with_details)}
        # Ten digits hide last-bit differences between processors.
        return json.loads(
            json.dumps(record),
            parse_float=lambda x: float(f"{float(x):.10g}"),
            parse_constant=lambda open_end: None,  # JSON has no infinity.
        )

    def to_html(self, path: str | PathLike[str]) -> None:
        """Write one self-contained page, with figures and a paragraph for a methods section."""
        from foldwise.assessment.page import assessment_page  # matplotlib is slow to load.

        write_whole(Path(path), assessment_page(self))

    def __repr__(self) -> str:
        return as_text(summary.blocks(self))

    def _repr_html_(self) -> str:
        return f"<div>{as_html(summary.blocks(self))}</div>"

    def __getstate__(self) -> dict[str, Any]:
        record = {"format": stored.FORMAT, **stored.to_record(self, details=True)}
        state = {"_facts": record, "warnings": self.warnings, "_with_details": self.with_details}
        if (predictions := self.predictions) is not None:  # As plain lists, for any pandas.
            state["_predictions"] = predictions.to_dict("list")
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        record = state["_facts"] | {"warnings": state["warnings"]}
        vars(self).update(stored.from_record(record, state.get("_with_details", True)))
        if "_predictions" in state:
            vars(self)["held_out"] = partial(pd.DataFrame, state["_predictions"])


class Comparison(Assessment):
    """The best of several candidates, and how well it will really do.

    `metrics`, `error` and `interval` are the winner's, corrected for its having been picked.
    """

    @property
    def winner(self) -> str:
        """The candidate with the best estimate of the headline metric."""
        return self.answer.learner

    @property
    def tied(self) -> list[str]:
        """A shortlist that holds the truly best candidate with the confidence of ``level``."""
        return [place.candidate for place in self.places if place.tied]

    @property
    def optimism(self) -> float:
        """How much better the winner's own headline estimate looked than the corrected one."""
        return self.answer.lead.optimism or 0.0

    @property
    def table(self) -> pd.DataFrame:
        """A row for each candidate, best first, with its paired difference from the best."""
        return pd.DataFrame(map(asdict, self.places)).set_index("candidate")

    def plot(self) -> "Figure":
        """The ranking, the ties and the correction, as a matplotlib figure."""
        from foldwise.assessment.plots import plot_ranking

        return plot_ranking(self)
