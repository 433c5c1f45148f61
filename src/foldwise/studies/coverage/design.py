"""The settings in which every metric's default intervals are measured."""

from typing import NamedTuple

_STEADY_SERIES, _DRIFTING = ("AR", "slow level", "own past"), ("growing", "turning", "step change")
_SLOW_LEARNERS = ("forest", "boosting")


class Case(NamedTuple):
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
        return max(of_shapes * (1 if self.learner in _SLOW_LEARNERS else 2) // 5, 2)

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
CASES = [
    Case(role, problem, n, learner)
    for role, problems in (("tuning", _TUNING), ("confirming", _CONFIRMING))
    for problem, learners in problems.items()
    for learner, sizes in learners.items()
    for n in sizes
]
