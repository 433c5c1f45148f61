"""What the held-out predictions show that the headline would hide."""

from foldwise.data.dataset import Dataset
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.splits.schemes import Run
from foldwise.wording import listing, quote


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
