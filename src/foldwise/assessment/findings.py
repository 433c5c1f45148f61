"""What an assessment found, as typed values. All its words and figures are made from these."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from foldwise.notes import Note

Span = tuple[float, float]


@dataclass(frozen=True)
class Gap:
    """One learner's metric less another's, or less the baseline's, which is named by ``guess``."""

    difference: float
    interval: Span
    guess: str | None = None
    verdict: Literal["better", "worse", "unclear"] | None = None


@dataclass(frozen=True)
class Estimate:
    """A metric on new rows, its interval, and its value with no model.

    Fold scores do not show that baseline, so there it is None.
    """

    estimate: float
    interval: Span
    baseline: float | None = None
    title: str = field(default="", compare=False, repr=False)
    cv: float | None = field(default=None, compare=False, repr=False)  # the plain CV estimate
    larger_is_better: bool = field(default=True, compare=False, repr=False)
    percent: bool = field(default=False, compare=False, repr=False)
    is_of_one_class: bool = field(default=False, compare=False, repr=False)
    against_baseline: Gap | None = field(default=None, compare=False, repr=False)
    # Of a winner: the estimate before the correction, and how far that flattered.
    naive: "Estimate | None" = field(default=None, compare=False, repr=False)
    optimism: float | None = field(default=None, compare=False, repr=False)
    same_as: str | None = field(default=None, compare=False, repr=False)  # of a second name: ours
    ideal: float | None = field(default=None, compare=False, repr=False)  # in place of a baseline
    new_site: Span | None = field(default=None, compare=False, repr=False)  # what to expect at one

    def renamed(self, said: str, name: str) -> "Estimate":
        """This estimate under the name that was ``said``, with scikit-learn's sign for it."""
        sign = -1 if said.startswith("neg_") else 1
        low, high = sorted(sign * end for end in self.interval)
        baseline = self.baseline and sign * self.baseline
        better = self.larger_is_better == (sign == 1)
        return Estimate(
            sign * self.estimate, (low, high), baseline, said, larger_is_better=better, same_as=name
        )


@dataclass(frozen=True)
class MethodResult:
    """One method's interval for the error. One that cannot be used has no numbers."""

    covers: str
    estimate: float | None = None
    interval: Span | None = None
    note: str = ""
    measured_coverage: Span | None = None


@dataclass(frozen=True)
class Candidate:
    learner: str
    metrics: dict[str, Estimate]  # the headline first
    methods: dict[str, MethodResult]
    class_errors: dict[str, float] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)  # what only a page shows

    @property
    def lead(self) -> Estimate:
        return next(iter(self.metrics.values()))


@dataclass(frozen=True)
class Place:
    """A row of a ranking: a candidate's own estimate, and its difference from the best."""

    candidate: str
    estimate: float
    low: float
    high: float
    difference: float
    difference_low: float
    difference_high: float
    tied: bool


@dataclass(frozen=True)
class Pair:
    learners: tuple[str, str]
    metrics: dict[str, Gap]


@dataclass(frozen=True)
class Subgroup:
    """A level of a column, or a site. It lacks a metric that its rows do not define."""

    rows: int
    metrics: dict[str, Estimate]
    differences: dict[str, Gap] = field(default_factory=dict)  # from the reference level


@dataclass(frozen=True)
class Required:
    text: str
    metric: str
    is_met: bool


@dataclass(frozen=True, kw_only=True)
class DataFacts:
    """What was assessed."""

    file: str | None = None
    target: str | None = None
    target_is_default: bool = False
    task: str | None = None
    task_in_doubt: bool = False
    rows: int | None = None
    classes: dict[str, int] = field(default_factory=dict)
    positive: str | None = None
    # Of the time to an event: the column of times, the label for the event, and its rows.
    follow_up: str | None = None
    event: str | None = None
    events: int | None = None
    group: str | None = None
    groups: int | None = None
    time: str | None = None
    times: int | None = None
    horizon: int | None = None
    units: Literal["same", "new"] | None = None  # of a panel
    weight: str | None = None
    effective_rows: float | None = None  # what weighted rows are worth
    by_column: str | None = None
    reference: str | None = None  # the subgroup that the others are held against
    features: list[str] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    missing_cells: int | None = None
    columns: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Procedure:
    """How it was assessed."""

    evidence: Literal["fits", "predictions", "fold scores"] = "fits"
    method: str = "nested_cv"
    level: float
    loss: Literal["zero-one", "squared"] | None = None
    cut: str | None = None  # in words, how a label was predicted
    threshold: float | None = None
    at: float | None = None  # the time by which events count
    costs: list[list[float]] | None = None
    design: str | None = None  # in words, folds that were given
    imputation: str | None = None  # in words
    repeats: int = 1
    stratified: bool = False
    gap: int | None = None
    # Of fold scores: how many there are, and how many make one pass.
    splits: int | None = None
    folds: float | None = None
    quick: bool = False
    all_intervals: bool = False
    seed: int = 0


@dataclass(frozen=True, repr=False)
class Findings:
    # The one that answers comes first. Of several, that is the winner, with its metrics corrected.
    candidates: list[Candidate]
    data: DataFacts
    procedure: Procedure
    notes: list[Note]  # the alerts first
    places: list[Place] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    with_details: bool = False  # whether its JSON holds what only a page shows
    # By candidate and metric, its difference from the winner.
    differences: dict[str, dict[str, Gap]] = field(default_factory=dict)
    by: dict[str, Subgroup] = field(default_factory=dict)
    sites: dict[str, Subgroup] = field(default_factory=dict)
    requirements: list[Required] = field(default_factory=list)
    # It makes the table of held-out predictions, which is large and seldom wanted.
    held_out: Callable[[], Any] | None = field(default=None, compare=False)

    @property
    def answer(self) -> Candidate:
        return self.candidates[0]

    @property
    def was_picked(self) -> bool:
        return len(self.places) > 1

    @property
    def loss_name(self) -> str:
        """The metric that stands for the error. Of fold scores and of times, it is the first."""
        if self.procedure.loss is None:
            return next(iter(self.answer.metrics))
        return "error" if self.procedure.loss == "zero-one" else "mse"
