"""A limit that a metric's whole interval must keep, such as ``auc>0.8``."""

import math
import operator
import re
from typing import NamedTuple

from foldwise.entries import fraction
from foldwise.errors import InputError

_SIGNS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


class Requirement(NamedTuple):
    text: str
    metric: str
    sign: str
    limit: float

    def is_met_by(self, interval: tuple[float, float]) -> bool:
        return all(_SIGNS[self.sign](end, self.limit) for end in interval)


def read_requirement(entry: object) -> Requirement:
    found = re.fullmatch(r"\s*(\S.*?)\s*([<>]=?)([^<>]+)", str(entry))
    if not found or math.isnan(limit := fraction(found[3])):
        raise InputError(
            f"Cannot read the requirement {entry!r}. Give a metric, a sign and a number, as in "
            "'auc>0.8' or 'error<=20%'. In a shell, put it in quotes."
        )
    return Requirement(str(entry).strip(), found[1], found[2], limit)
