"""Do several rows belong to one subject?

The data cannot tell a subject from a strong predictor. So a column groups the rows only if it is
clearly an identifier, and is asked about only if it also looks like one.
"""

import re
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.data.outcome import are_fractional
from foldwise.data.roles import found_dependent
from foldwise.doubts import evidence
from foldwise.doubts.evidence import HARMLESS_SHARE
from foldwise.entries import listed
from foldwise.errors import Doubt
from foldwise.options import Options
from foldwise.splits.dependence import FOLDS, Dependence
from foldwise.wording import listing, quote, words

_NUMBERED = r" ?(id|no|nr|num|number|code|name)?"
_SUBJECT = re.compile(
    r"(subject|subj|patient|pat|participant|person|individual|respondent|user|customer|client"
    r"|student|speaker|writer|donor|mouse|rat|chick)"
    + _NUMBERED
    + r"|p?id|ptid|uid|usubjid|mrn|row( ?(index|ids?))?"
)
# Alone, these may also head a count or a species.
_CREATURE = re.compile(r"(child|animal|cow|dog|bird|plant|tree)" + _NUMBERED)
_ANY_ID = re.compile(r".* (id|uuid|guid|identifier)( no| number)?|id .*")
_CLUSTER = re.compile(
    r"(site|cent(re|er)|hospital|clinic|school|family|household|litter|cage|batch|cluster|group)"
    + _NUMBERED
    + r"|\w{1,4}id|seqn"
)
NAMES_OF_UNITS = _SUBJECT, _CREATURE, _ANY_ID, _CLUSTER
_CODE = re.compile(r"[^\W\d_]*[\W_]?\d+")
_FEWEST_TO_ASK, _MANY, _MOST_ROWS_EACH = 8, 20, 30


class _Suspect(NamedTuple):
    column: pd.Series
    code: np.ndarray  # for each row; one with a gap has a code of its own
    levels: int
    # The first two are clear from its name. The others make it worth asking, in falling order.
    sign: Literal["subject", "code", "blocks", "look", "many"]


def identifier(data: Dataset, options: Options) -> Dataset:
    """Group the rows by an identifier that repeats, or ask about a column that may be one."""
    columns = data.others if data.X is None else data.columns + data.others
    columns = [column for column in columns if column.name not in data.dates]
    suspects = [suspect for column in columns if (suspect := _suspect(column))]
    suspects = [suspect for suspect in suspects if _matters(suspect, data)]
    clear = [suspect for suspect in suspects if suspect.sign in ("subject", "code")]
    # The coarsest that holds all the others whole serves them all.
    whole = [s for s in clear if s.levels >= FOLDS and all(_holds(s, other) for other in clear)]
    if whole:
        column, code, levels, _ = whole[0]
        if data.is_ours and len(data.columns) > 1 and column.name not in listed(options.keep):
            data = data.without([column.name])
        names = None if column.hasnans else column.groupby(code).first().to_numpy()
        data.source["group"] = str(column.name)
        done = "each stays in one fold"
        if data.X is None:
            done = "each counts once, which holds if your folds kept each whole"
        text = (
            f"{quote(column.name)} is an identifier that repeats, so the answer is for new ones: "
            f"of its {levels:,} values, {done}."
        )
        return found_dependent(data, Dependence(code, names=names), "identifier", text, options)
    suspects = clear or [s for s in suspects if s.column.name not in listed(options.keep)]
    if not suspects:
        return data
    names = [suspect.column.name for suspect in suspects]
    raise Doubt(
        "identifier",
        f"{listing(map(quote, names))} may identify subjects or groups: rows that share a value "
        f"are alike. If new rows will come from new ones, add {options.flag('group', names[0])}. "
        f"If the same values will recur, add {options.flag('independent')}.",
    )


def is_named_like_a_unit(name: object) -> bool:
    return any(pattern.fullmatch(words(name)) for pattern in NAMES_OF_UNITS)


def may_identify(column: pd.Series) -> bool:
    return _suspect(column) is not None


def _suspect(column: pd.Series) -> _Suspect | None:
    """The sign that a column identifies subjects, from its name and how its values repeat."""
    values = evidence.numbers(column)
    if values is not None and (are_fractional(values[:50]) or are_fractional(values)):
        return None
    code, distinct = pd.factorize(column, sort=values is not None)
    sizes, name = np.bincount(code[code >= 0]), words(column.name)
    levels, rows = len(distinct), sizes.sum()
    if not FOLDS <= levels < (1 - HARMLESS_SHARE) * rows:
        return None
    are_many = levels >= _MANY and sizes.mean() <= _MOST_ROWS_EACH
    in_blocks = np.count_nonzero(np.diff(code)) < levels
    are_even = np.bincount(sizes).max() >= 0.8 * levels
    if values is None:
        are_codes = all(_CODE.fullmatch(str(label)) for label in distinct)
    else:  # Subjects are numbered without gaps, from the start or from 101.
        are_codes = np.ptp(distinct) < 1.1 * levels and distinct[0] % 100 in (0, 1)
    has_letters = values is None and are_codes and not str(distinct[0]).isdecimal()
    is_creature, is_id = _CREATURE.fullmatch(name), _ANY_ID.fullmatch(name)
    code[code < 0] = levels + np.arange(np.sum(code < 0))
    are_individuals = is_id or has_letters or (are_codes and (in_blocks or are_many))
    if _SUBJECT.fullmatch(name) or (is_creature and are_individuals):
        return _Suspect(column, code, levels, "subject")
    if are_many and is_id:
        return _Suspect(column, code, levels, "code")
    if not _FEWEST_TO_ASK <= levels <= rows / 2:
        return None
    if are_codes and in_blocks and are_even:
        return _Suspect(column, code, levels, "blocks")
    has_the_look = (are_codes and (in_blocks or are_many)) or (are_many and are_even)
    if has_the_look or is_creature or is_id or _CLUSTER.fullmatch(name):
        return _Suspect(column, code, levels, "look")
    return _Suspect(column, code, levels, "many") if are_many else None


def _matters(suspect: _Suspect, data: Dataset) -> bool:
    """Whether rows that share a value are alike, beyond what the other features explain."""
    column, code, _, sign = suspect
    if sign == "subject":
        return True
    outcome, rows = evidence.outcomes(data), np.arange(len(code))
    if sign == "many" and not _shares_the_target(suspect, outcome):
        return False
    terms = evidence.as_terms((other for other in data.columns if other is not column), rows)
    left = evidence.residuals(outcome, terms)
    if sign == "code":  # To group by it can do little harm, so less evidence will do.
        return evidence.differs_by(code, np.hstack([outcome, left, np.abs(left)]), 0.01)
    # Where each subject gives each class in turn, it is the features that tell subjects apart.
    if sign == "blocks" and data.labels and data.X is not None and terms.size:
        within_class = terms - evidence.means_by(data.target, terms)[data.target]
        if _jumps(suspect, within_class[:, terms.std(axis=0) > 0]):
            return True
    return _jumps(suspect, left)


def _shares_the_target(suspect: _Suspect, outcome: np.ndarray) -> bool:
    """Whether rows of one value have nearly the same outcome. Ranks tame a skewed one."""
    code, ranks = suspect.code, evidence.standardised(pd.DataFrame(outcome).rank().to_numpy())
    within = np.square(ranks - evidence.means_by(code, ranks)[code]).mean()
    return bool(within * len(code) / (len(code) - code.max() - 1) < 0.1) and _jumps(suspect, ranks)


def _jumps(suspect: _Suspect, values: np.ndarray) -> bool:
    """Whether they differ by the column, and not as by a measurement, whose near values agree."""
    code, levels = suspect.code, suspect.levels
    if evidence.numbers(suspect.column) is not None:
        if evidence.lag_one(evidence.means_by(code, values)) > max(0.3, 2 / np.sqrt(levels)):
            return False
        values = evidence.residuals(values, evidence.standardised(np.vander(code / levels, 4)))
    # F is the factor by which a variance would be too small.
    return evidence.differs_by(code, values, 0.001, least=2)


def _holds(outer: _Suspect, inner: _Suspect) -> bool:
    pairs = inner.code * (outer.code.max() + 1) + outer.code
    return len(np.unique(pairs)) == inner.code.max() + 1
