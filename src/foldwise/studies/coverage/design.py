"""The settings in which every metric's headline interval is measured."""

from typing import NamedTuple


class Case(NamedTuple):
    problem: str
    n: int
    learner: str
    method: str = ""  # the default, unless given

    def data_sets(self, of_shapes: int) -> int:
        """Fewer than for the shapes, and fewest for the tree, whose fits are not batched."""
        return max(of_shapes // (10 if self.learner == "tree" else 4), 2)

    @property
    def seconds(self) -> float:
        return 0.5 if self.learner == "tree" else 0.1


_EVERY_SIZE = (100, 400, 2000)
# For each problem: the sizes for the linear model, the booster and the tree.
_SIZES = {
    "even classes": (_EVERY_SIZE, _EVERY_SIZE, _EVERY_SIZE),
    "rare class": (_EVERY_SIZE, (100, 400), (100, 400)),
    "three classes": ((100, 400), (400,), (400,)),
    "no signal": ((100, 400), (), (400,)),
    "regression": (_EVERY_SIZE, _EVERY_SIZE, _EVERY_SIZE),
    "heavy tails": (_EVERY_SIZE, (400,), (400,)),
    "10 groups, classes": ((100, 400), (400,), (400,)),
    "10 groups, regression": ((400,), (400,), ()),
    "50 groups, classes": ((400, 2000), (400,), ()),
    "50 groups, regression": ((400,), (400,), (400,)),
    "50 groups of one class each": ((400,), (400,), ()),
    "AR 0.6, regression": (_EVERY_SIZE, (400,), (400,)),
    "AR 0.9, regression": (_EVERY_SIZE, (400,), (400,)),
    "AR 0.8, classes": ((400, 2000), (400,), (400,)),
    "breast cancer": ((100,), (100,), (100,)),
    "diabetes": ((100,), (100,), ()),
    "digits": ((100, 400), (400,), (400,)),
}
_BY_DEFAULT = [
    Case(problem, n, learner)
    for problem, each in _SIZES.items()
    for learner, sizes in zip(("linear", "booster", "tree"), each, strict=True)
    for n in sizes
]
CASES = _BY_DEFAULT + [
    case._replace(method="blocked") for case in _BY_DEFAULT if case.problem.startswith("AR")
]
