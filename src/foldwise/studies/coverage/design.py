"""The settings in which the intervals are measured.

Each kind gives its number of ``data_sets`` as a share of the shapes', and the ``seconds`` of one.
"""

from typing import NamedTuple

_STEADY_SERIES, _DRIFTING = ("AR", "slow level", "own past"), ("growing", "turning", "step change")
_SLOW_LEARNERS = ("forest", "boosting")


class MetricCase(NamedTuple):
    """A setting in which every metric's default intervals are measured."""

    role: str  # whether the intervals were tuned on its problem, or only confirmed
    problem: str
    n: int
    learner: str

    @property
    def has_classes(self) -> bool:
        return not self.problem.endswith(("regression", "heavy tails", "diabetes"))

    @property
    def in_time(self) -> bool:
        return self.drifts or self.problem.startswith(_STEADY_SERIES)

    @property
    def drifts(self) -> bool:
        return self.problem.startswith(_DRIFTING)

    def data_sets(self, of_shapes: int) -> int:
        return of_shapes * (1 if self.learner in _SLOW_LEARNERS else 2) // 5

    @property
    def seconds(self) -> float:
        return 1.5 if self.learner in _SLOW_LEARNERS else 0.2 if self.learner == "tree" else 0.1


# For each problem, the sizes for each learner.
Sizes = dict[str, dict[str, tuple[int, ...]]]
_TUNING: Sizes = {
    "even classes": {"linear": (30, 400), "stumps": (50,), "tree": (30, 100, 400, 1000)},
    "rare class": {"linear": (50, 400), "stumps": (100,), "tree": (100, 400)},
    "three classes": {"linear": (50,), "tree": (400,)},
    "no signal": {"linear": (100,), "tree": (400,)},
    "regression": {"linear": (30, 100, 400), "stumps": (50, 400), "tree": (30, 100, 400)},
    "heavy tails": {"linear": (100, 400, 2000), "stumps": (400,), "tree": (400,)},
    "5 groups, classes": {"linear": (100,)},
    "5 groups, regression": {"linear": (100,)},
    "10 groups, classes": {"stumps": (400,), "tree": (400,)},
    "10 groups, regression": {"linear": (400,), "stumps": (400,)},
    "50 groups, classes": {"linear": (400,)},
    "50 groups, regression": {"linear": (400,), "tree": (400,)},
    "50 groups of one class each": {"stumps": (400,)},
    "30 groups sized by outcome, classes": {"linear": (400,)},
    "30 groups sized by outcome, regression": {"linear": (400,)},
    "AR 0.6, regression": {"linear": (50, 100, 400), "tree": (400,)},
    "AR 0.9, regression": {"linear": (100, 400, 2000), "stumps": (400,)},
    "AR 0.8, classes": {"linear": (100, 400), "tree": (400,)},
    "growing noise, regression": {"linear": (100, 400, 2000)},
    "turning signal, regression": {"linear": (400, 2000)},
    "turning signal, classes": {"linear": (400,)},
    "breast cancer": {"linear": (30,), "stumps": (100,), "tree": (100,)},
    "diabetes": {"linear": (30, 100), "stumps": (100,)},
    "digits": {"linear": (400,), "tree": (400,)},
}
_CONFIRMING: Sizes = {
    "Bates 20, classes": {"linear": (50, 500), "tree": (100,), "forest": (100,)},
    "Bates 20, regression": {"linear": (50, 500), "tree": (100,), "1-NN": (100,)},
    "Friedman, regression": {
        "linear": (30,),
        "tree": (50, 500),
        "forest": (100,),
        "boosting": (200,),
    },
    "Chen, regression": {"stumps": (100,), "tree": (100,)},
    "waveform": {"linear": (100,), "tree": (200,)},
    "rare corner": {"linear": (300,), "tree": (300,)},
    "high digits": {"linear": (30,), "tree": (200,), "1-NN": (100,), "boosting": (200,)},
    "lognormal noise, regression": {"linear": (100, 1000)},
    "t₄ noise, regression": {"stumps": (50, 500)},
    "8 sites, regression": {"linear": (200,), "tree": (200,)},
    "40 patients sized by outcome, classes": {"linear": (300,)},
    "slow level, regression": {"linear": (200, 1000)},
    "own past, regression": {"linear": (100, 500), "tree": (500,)},
    "step change, regression": {"linear": (200, 1000)},
    "step change, classes": {"linear": (500,)},
}
METRIC_CASES = [
    MetricCase(role, problem, n, learner)
    for role, problems in (("tuning", _TUNING), ("confirming", _CONFIRMING))
    for problem, learners in problems.items()
    for learner, sizes in learners.items()
    for n in sizes
]


class Applied(NamedTuple):
    """A setting for the metrics and designs of an applied study."""

    role: str  # what is measured: a design, or the further metrics
    problem: str
    n: int
    learner: str

    def data_sets(self, of_shapes: int) -> int:
        return of_shapes * 2 // 5

    @property
    def seconds(self) -> float:
        return 0.3 if self.learner == "tree" else 0.1


_APPLIED = {
    "further metrics": [
        ("even classes", 100, "linear"),
        ("even classes", 400, "linear"),
        ("even classes", 400, "tree"),
        ("rare class", 400, "linear"),
        ("rare class", 400, "tree"),
        ("three classes", 200, "linear"),
        ("no signal", 200, "linear"),
        ("50 groups, classes", 400, "linear"),
        ("AR 0.8, classes", 400, "linear"),
        ("Bates 20, classes", 300, "stumps"),
        ("regression", 50, "linear"),
        ("regression", 400, "tree"),
        ("50 groups, regression", 400, "linear"),
    ],
    "weights": [
        ("rare class", 400, "linear"),
        ("rare class", 400, "tree"),
        ("regression", 200, "linear"),
    ],
    "subgroups": [
        ("even classes", 400, "linear"),
        ("even classes", 400, "tree"),
        ("regression", 400, "linear"),
        ("50 groups, classes", 400, "linear"),
    ],
    "own folds": [
        ("even classes", 100, "linear"),
        ("even classes", 400, "tree"),
        ("regression", 200, "stumps"),
        ("AR 0.6, regression", 400, "linear"),
    ],
    "sites": [
        ("3 sites, regression", 300, "linear"),
        ("5 sites, classes", 500, "linear"),
        ("10 sites, regression", 500, "linear"),
        ("10 sites, classes", 500, "tree"),
    ],
    "panel": [
        ("20 waves of the same units", 600, "linear"),
        ("8 waves of the same units", 480, "stumps"),
        ("20 waves of new units", 600, "linear"),
        ("8 waves of new units", 480, "stumps"),
    ],
    "censoring": [
        ("light", 100, "linear"),
        ("light", 400, "linear"),
        ("light", 400, "tree"),
        ("light, 50 groups", 400, "linear"),
        ("light, no signal", 200, "linear"),
        ("heavy", 150, "linear"),
        ("heavy", 600, "linear"),
        ("heavy", 600, "tree"),
    ],
    "horizon": [("10 steps", 500, "linear"), ("30 steps", 2000, "stumps")],
}
APPLIED = [Applied(role, *case) for role, cases in _APPLIED.items() for case in cases]


class Contest(NamedTuple):
    field: str
    candidates: int
    n: int
    method: str
    metric: str = "error"
    rows: str = "independent"

    @property
    def role(self) -> str:
        return "tuning" if self in _TUNING_CONTESTS else "confirming"

    @property
    def seconds(self) -> float:
        each = 0.004 if self.method == "repeated" else 0.001
        return 0.005 + each * self.candidates

    def data_sets(self, of_shapes: int) -> int:
        return of_shapes // 2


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
        return of_shapes // 2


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
        return of_shapes // 50


_TUNING_CONTESTS = [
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
CONTESTS = [
    *_TUNING_CONTESTS,
    Contest("spread", 30, 200, "one_run", "auc"),
    Contest("near-equal", 8, 50, "repeated"),
    Contest("one ahead", 5, 1000, "repeated", "auc"),
    Contest("near-equal", 20, 200, "test_set", "auc"),
    Contest("near-equal", 10, 400, "forward", rows="series"),
    Contest("digits", 6, 100, "repeated"),
    Contest("trees", 6, 200, "repeated"),
    Contest("trees", 6, 200, "one_run"),
]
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


# The module that measures each kind.
KINDS = {
    "metrics": MetricCase,
    "applied": Applied,
    "winners": Contest,
    "searches": Search,
    "planned": Planned,
}
