"""Each interval with what it covers, and a note where it says nothing."""

from dataclasses import dataclass

from foldwise.assessment import intervals
from foldwise.assessment.intervals import Interval, Loss, Losses
from foldwise.assessment.names import METHODS
from foldwise.assessment.plan import FOLDS, Plan
from foldwise.assessment.wording import count

# Half the range of an error rate.
_TOO_WIDE = 0.5


@dataclass(frozen=True)
class Method:
    """``estimate`` and ``interval`` are None where the method cannot be used."""

    estimate: float | None
    interval: tuple[float, float] | None
    covers: str
    note: str = ""


def all_intervals(plan: Plan, losses: Losses, level: float, loss: Loss) -> dict[str, Interval]:
    """Every interval that this loss and these losses allow, by the keys of `METHODS`."""
    found = {
        "nested_cv": intervals.nested_cv(plan, losses, level, loss),
        "corrected_t": intervals.corrected_t(plan, losses, level, loss),
        "wald": intervals.wald(plan, losses, level, loss),
    }
    if loss == "zero-one":
        found["guaranteed_folds"] = intervals.guaranteed_for_folds(plan, losses, level)
        if "block" in losses:
            found["guaranteed_blocks"] = intervals.guaranteed_for_blocks(plan, losses, level)
    return found


def describe(
    plan: Plan, found: dict[str, Interval], baseline: float, loss: Loss, unit_name: str
) -> dict[str, Method]:
    grouped = plan.units < len(plan.unit)

    def mean_at(kind: str) -> str:
        units = len(set(plan.unit[plan.training[kind][0]]))
        size = count(units, unit_name if grouped else "row")
        return f"the learner's mean error over training sets of {size}"

    folds = f"the mean error of one shuffle's {FOLDS} fold models"
    equally = f", each {unit_name} counting once" if grouped else ""
    covers = {
        "nested_cv": "the error of the model fitted to all these rows",
        "corrected_t": mean_at("holdout"),
        "wald": folds,
        "guaranteed_folds": folds + equally,
        "guaranteed_blocks": mean_at("block") + equally,
    }
    methods = {}
    for key in METHODS:
        if key in found:
            estimate, low, high = found[key]
            methods[key] = Method(
                estimate, (low, high), covers[key], _note(found[key], baseline, loss)
            )
        elif loss == "squared":
            note = "No guarantee: it needs a bounded loss, and squared error has no bound."
            methods[key] = Method(None, None, covers[key], note)
        else:
            note = "Not available: the learner cannot be fitted to so few rows."
            methods[key] = Method(None, None, covers[key], note)
    return methods


def _note(interval: Interval, baseline: float, loss: Loss) -> str:
    width = interval.high - interval.low
    if width <= 1e-12 * interval.high:
        return "Uninformative: the losses did not vary, so it has no width."
    if loss == "zero-one" and width > _TOO_WIDE:
        return "Uninformative: it spans over half of all error rates."
    if interval.low <= baseline <= interval.high:
        return "It includes the baseline."
    return ""
