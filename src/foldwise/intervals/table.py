"""Every interval method, by its key in stored results."""

from foldwise.intervals.conservative_z import CONSERVATIVE_Z
from foldwise.intervals.corrected_t import CORRECTED_T
from foldwise.intervals.fold_scores import FOLD_SCORES
from foldwise.intervals.given import ONE_RUN, TEST_SET
from foldwise.intervals.guaranteed import GUARANTEED_BLOCKS, GUARANTEED_FOLDS
from foldwise.intervals.method import Described, Method
from foldwise.intervals.nested_cv import NESTED_CV
from foldwise.intervals.repeated import REPEATED
from foldwise.intervals.sites import SITES
from foldwise.intervals.timed import BLOCKED, FORWARD
from foldwise.intervals.wald import WALD

_FITTING = (
    *(REPEATED, NESTED_CV, CORRECTED_T, CONSERVATIVE_Z, WALD),
    *(GUARANTEED_FOLDS, GUARANTEED_BLOCKS, BLOCKED, FORWARD),
)
METHODS = {method.key: method for method in (*_FITTING, SITES, ONE_RUN, TEST_SET)}
DESCRIBED: dict[str, Described] = {**METHODS, FOLD_SCORES.key: FOLD_SCORES}


def methods_beside(headline: Method) -> list[Method]:
    """The other methods that suit the same rows."""
    suitable = (method for method in _FITTING if method.in_time == headline.in_time)
    return [method for method in suitable if method.key != headline.key]
