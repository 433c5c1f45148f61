"""What an assessment found."""

import json
from dataclasses import dataclass
from typing import Any

from foldwise.assessment import text

FORMAT = 1


@dataclass(frozen=True, repr=False)
class Assessment:
    """A learner's error on a data set, and how far it can be trusted.

    Attributes
    ----------
    error : float
        The nested-CV estimate of the error of the model fitted to all rows: the share of wrong
        predictions or, for a regressor, the mean squared error.
    interval : (float, float)
        Its nested-CV interval.
    warnings : list of str
        What the data checks found, and what was done about it.

    `to_dict` has everything else.
    """

    error: float
    interval: tuple[float, float]
    warnings: list[str]
    _facts: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """All results as plain values, as ``foldwise assess --json`` prints them."""
        record = self._facts | {"warnings": self.warnings}
        # Ten digits hide last-bit differences between processors.
        plain = json.loads(json.dumps(record), parse_float=lambda x: float(f"{float(x):.10g}"))
        return {"format": FORMAT, "headline": text.headline(plain), **plain}

    def __repr__(self) -> str:
        return text.as_text(self.to_dict())

    def _repr_html_(self) -> str:
        return text.as_notebook_html(self.to_dict())
