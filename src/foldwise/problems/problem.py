"""Distributions of labelled points whose best classifier, the oracle, is known."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from foldwise.errors import InputError
from foldwise.metrics.metric import SQUARED, ZERO_ONE, Metric
from foldwise.problems.shapes import SHAPES, Circle, Polygon, Shape
from foldwise.problems.spec import ProblemSpec

Streams = Iterable[np.random.Generator]
# The inputs, the labels and the oracle's labels. The first axis of each is the stream.
Drawn = tuple[np.ndarray, np.ndarray, np.ndarray]


class Problem(Protocol):
    """A problem whose ``oracle_risk`` is known also gives the exact risk of boxes or bins."""

    @property
    def oracle_risk(self) -> float | None: ...

    def draw(self, streams: Streams, count: int, size: int) -> Drawn:
        """``size`` points from each of ``count`` streams."""

    def chance_of_one(self, x: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The probability of label 1 at each point, or the drawn label if that is not known."""


class UniformInputs:
    """Draws a problem on the unit cube from its ``chance_of_one``, point by point."""

    features: int
    chance_of_one: Callable[..., np.ndarray]

    def draw(self, streams: Streams, count: int, size: int) -> Drawn:
        uniform = np.stack([rng.random((size, self.features + 1)) for rng in streams])
        x = uniform[..., 1:].copy()
        chance = self.chance_of_one(x)
        return x, (uniform[..., 0] < chance).view(np.uint8), (chance > 0.5).view(np.uint8)


@dataclass(frozen=True)
class NoisyShape:
    """Points uniform on the unit square, labelled 1 with probability p inside and 1 − p outside."""

    shape: Shape
    p: float
    noise_features: int = 0

    @property
    def oracle_risk(self) -> float:
        return min(self.p, 1 - self.p)

    def draw(self, streams: Streams, count: int, size: int) -> Drawn:
        uniform = np.empty((count, 3 + self.noise_features, size))
        for block, rng in zip(uniform, streams, strict=True):
            rng.random(out=block)
        outside = ~self.shape.contains(uniform[:, 0], uniform[:, 1])
        labels = outside ^ (uniform[:, 2] < self.p)
        oracle = ~outside if self.p > 0.5 else outside
        x = np.stack([uniform[:, row] for row in range(uniform.shape[1]) if row != 2], axis=-1)
        return x, labels.view(np.uint8), oracle.view(np.uint8)

    def chance_of_one(self, x: np.ndarray, labels: np.ndarray | None = None) -> np.ndarray:
        return np.where(self.shape.contains(x[..., 0], x[..., 1]), self.p, 1 - self.p)

    def risk_of_boxes(
        self, lower: np.ndarray, upper: np.ndarray, label: np.ndarray, leaves: np.ndarray
    ) -> np.ndarray:
        """The exact risk of trees whose leaf boxes are listed in turn, ``leaves[i]`` for tree i."""
        lower, upper = np.clip(lower, 0, 1), np.clip(upper, 0, 1)
        depth = np.prod(upper[:, 2:] - lower[:, 2:], axis=1)
        inside = self.shape.area_in(lower[:, :2], upper[:, :2]) * depth
        wrong = np.where(label, inside, np.prod(upper - lower, axis=1) - inside)
        tree = np.repeat(np.arange(len(leaves)), leaves)
        return self.p + (1 - 2 * self.p) * np.bincount(tree, wrong, len(leaves))


def is_binary(problem: Any) -> bool:
    """Whether the labels are 0 and 1, as those of every built-in problem with an oracle are."""
    return getattr(problem, "binary", True)


def loss_of(problem: Any) -> Metric:
    return SQUARED if getattr(problem, "numeric", False) else ZERO_ONE


def make_problem(spec: ProblemSpec, p: float) -> Any:
    """The `Problem`. The rarer kinds load on demand, since every job pays for imports."""
    if not spec.may_have_oracle:
        raise InputError(
            f"{spec.name} has no oracle, which this experiment needs. Choose another problem, or "
            "use this one in a study."
        )
    if spec.is_code:
        from foldwise.problems.own import OwnProblem

        return OwnProblem(spec.name, p, spec.options.get("params", {}), spec.options.get("task"))
    noise = spec.options.get("noise_features", 0)
    if spec.name == "gaussians":
        from foldwise.problems.gaussians import Gaussians

        return Gaussians(p, spec.features - noise, noise)
    if spec.name == "polygon":
        return NoisyShape(Polygon(tuple(map(tuple, spec.options["corners"]))), p, noise)
    shape = SHAPES[spec.name]
    if isinstance(shape, Circle):
        x, y = spec.options.get("centre", shape.centre)
        shape = Circle((x, y), spec.options.get("radius", shape.radius))
    return NoisyShape(shape, p, noise)
