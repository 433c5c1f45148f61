"""Every interval method, by its key in stored results."""

from foldwise.intervals.corrected_t import CORRECTED_T
from foldwise.intervals.given import ONE_RUN, TEST_SET
from foldwise.intervals.guaranteed import GUARANTEED_BLOCKS, GUARANTEED_FOLDS
from foldwise.intervals.method import Method
from foldwise.intervals.nested_cv import NESTED_CV
from foldwise.intervals.repeated import REPEATED
from foldwise.intervals.timed import BLOCKED, FORWARD
from foldwise.intervals.wald import WALD

_FITTING = (
    *(NESTED_CV, REPEATED, CORRECTED_T, WALD),
    *(GUARANTEED_FOLDS, GUARANTEED_BLOCKS, BLOCKED, FORWARD),
)
METHODS = {method.key: method for method in (*_FITTING, ONE_RUN, TEST_SET)}


def methods_beside(headline: Method) -> list[Method]:
    """The other methods that suit the same rows. Repeated CV serves only as a headline."""
    suitable = (method for method in _FITTING if method.in_time == headline.in_time)
    return [method for method in suitable if method not in (headline, REPEATED)]
