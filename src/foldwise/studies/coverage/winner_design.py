"""The settings in which winners, ties and planned sizes are measured."""

from typing import NamedTuple


class Contest(NamedTuple):
    field: str
    candidates: int
    n: int
    method: str
    metric: str = "error"
    rows: str = "independent"

    @property
    def role(self) -> str:
        return "tuning" if self in _TUNING else "confirming"

    @property
    def seconds(self) -> float:
        each = 0.004 if self.method == "repeated" else 0.001
        return 0.005 + each * self.candidates

    def data_sets(self, of_shapes: int) -> int:
        return max(of_shapes // 2, 2)


class Search(NamedTuple):
    space: str
    features: int
    signal: str
    sampler: str
    trials: int
    n: int
    metric: str = "error"

    @property
    def role(self) -> str:
        return "tuning" if self in _TUNING_SEARCHES else "confirming"

    @property
    def seconds(self) -> float:
        return 0.005 * self.trials

    def data_sets(self, of_shapes: int) -> int:
        return max(of_shapes // 2, 2)


class Planned(NamedTuple):
    metric: str
    expected: float
    prevalence: float
    margin: float
    learner: str

    @property
    def seconds(self) -> float:
        return 0.3

    def data_sets(self, of_shapes: int) -> int:
        """Few do, since a width varies little."""
        return max(of_shapes // 50, 2)


_TUNING = [
    Contest("near-equal", 50, 100, "one_run"),
    Contest("near-equal", 50, 400, "one_run", "auc"),
    Contest("near-equal", 50, 400, "one_run", rows="groups"),
    Contest("near-equal", 50, 400, "one_run", "auc", "groups"),
    Contest("near-equal", 50, 400, "one_run", rows="series"),
    Contest("near-equal", 50, 100, "repeated", "auc"),
    Contest("near-equal", 50, 400, "repeated", rows="groups"),
    Contest("one ahead", 50, 400, "one_run"),
    Contest("one ahead", 10, 400, "repeated"),
    Contest("one ahead", 20, 400, "test_set"),
    Contest("one far ahead", 20, 400, "one_run", "auc", "groups"),
    Contest("spread", 10, 400, "repeated"),
    Contest("digits", 10, 200, "one_run"),
    Contest("no signal", 50, 100, "one_run"),
    Contest("no signal", 2, 100, "one_run"),
    Contest("no signal", 3, 100, "repeated"),
    Contest("equal", 2, 100, "one_run"),
    Contest("equal", 2, 400, "repeated", "auc"),
    Contest("equal", 2, 100, "repeated"),
    Contest("equal", 5, 400, "one_run", "auc", "groups"),
    Contest("equal", 10, 100, "repeated"),
]
_CONFIRMING = [
    Contest("spread", 30, 200, "one_run", "auc"),
    Contest("near-equal", 8, 50, "repeated"),
    Contest("one ahead", 5, 1000, "repeated", "auc"),
    Contest("near-equal", 20, 200, "test_set", "auc"),
    Contest("near-equal", 10, 400, "forward", rows="series"),
    Contest("digits", 6, 100, "repeated"),
    Contest("trees", 6, 200, "repeated"),
    Contest("trees", 6, 200, "one_run"),
]
CONTESTS = [*_TUNING, *_CONFIRMING]
_TUNING_SEARCHES = [
    Search("knobs", 30, "none", "blend", 50, 100),
    Search("switches", 40, "none", "blend", 60, 100),
    Search("switches", 40, "none", "climb", 100, 200, "auc"),
    Search("switches", 40, "weak", "climb", 60, 200, "auc"),
    Search("switches", 40, "sparse", "blend", 60, 400),
]
SEARCHES = [
    *_TUNING_SEARCHES,
    Search("knobs", 50, "sparse", "climb", 60, 200),
    Search("knobs", 20, "weak", "blend", 50, 150, "auc"),
    Search("switches", 80, "none", "climb", 100, 150),
    Search("switches", 30, "weak", "blend", 80, 100),
    Search("switches", 60, "strong", "climb", 80, 300),
]
PLANS = [
    *(
        Planned("error", error, 0.5, margin, learner)
        for error, margin in ((0.1, 0.03), (0.25, 0.04), (0.2, 0.08))
        for learner in ("logistic", "tree")
    ),
    *(
        Planned("auc", auc, prevalence, margin, learner)
        for auc, prevalence, margin in ((0.8, 0.1, 0.05), (0.9, 0.5, 0.03))
        for learner in ("logistic", "depth-3 tree")
    ),
]
