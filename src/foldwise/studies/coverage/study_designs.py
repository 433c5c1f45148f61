"""The settings in which the metrics and designs of an applied study are measured."""

from typing import NamedTuple


class Applied(NamedTuple):
    role: str  # what is measured: a design, or the further metrics
    problem: str
    n: int
    learner: str

    def data_sets(self, of_shapes: int) -> int:
        return max(of_shapes * 2 // 5, 2)

    @property
    def seconds(self) -> float:
        return 0.3 if self.learner == "tree" else 0.1


_SETTINGS = {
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
APPLIED = [Applied(role, *case) for role, cases in _SETTINGS.items() for case in cases]
