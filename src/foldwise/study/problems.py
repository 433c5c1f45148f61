"""Distributions of labelled points whose best classifier, the oracle, is known."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from foldwise.study.setting import Setting
from foldwise.study.shapes import SHAPES, Circle, Polygon, Shape


class Problem(Protocol):
    """A problem whose ``oracle_risk`` is known has ``risk_of_boxes`` too."""

    @property
    def oracle_risk(self) -> float | None: ...

    def draw(
        self, streams: Iterable[np.random.Generator], count: int, size: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """``size`` points from each of ``count`` streams: inputs, labels, the oracle's labels."""

    def chance_of_one(self, x: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The probability of label 1 at each point, or the drawn label if that is not known."""


@dataclass(frozen=True)
class NoisyShape:
    """Points uniform on the unit square, labelled 1 with probability p inside and 1 − p outside."""

    shape: Shape
    p: float
    noise_features: int = 0

    @property
    def oracle_risk(self) -> float:
        return min(self.p, 1 - self.p)

    def draw(
        self, streams: Iterable[np.random.Generator], count: int, size: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        uniform = np.empty((count, 3 + self.noise_features, size))
        for block, rng in zip(uniform, streams, strict=True):
            rng.random(out=block)
        outside = ~self.shape.contains(uniform[:, 0], uniform[:, 1])
        labels = outside ^ (uniform[:, 2] < self.p)
        oracle = ~outside if self.p > 0.5 else outside
        x = np.stack([uniform[:, row] for row in range(uniform.shape[1]) if row != 2], axis=-1)
        return x, labels.view(np.uint8), oracle.view(np.uint8)

    def chance_of_one(self, x: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return np.where(self.shape.contains(x[:, 0], x[:, 1]), self.p, 1 - self.p)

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


def make_problem(setting: Setting) -> Any:
    """The setting's `Problem`. The rarer kinds load on demand, since every job pays for imports."""
    spec = setting.spec
    if spec.is_file:
        from foldwise.study.own_problem import OwnProblem

        return OwnProblem(spec.name, setting.p, spec.options.get("params", {}))
    noise = spec.options.get("noise_features", 0)
    if spec.name == "gaussians":
        from foldwise.study.gaussians import Gaussians

        return Gaussians(setting.p, spec.features - noise, noise)
    if spec.name == "polygon":
        return NoisyShape(Polygon(tuple(map(tuple, spec.options["corners"]))), setting.p, noise)
    shape = SHAPES[spec.name]
    if isinstance(shape, Circle):
        x, y = spec.options.get("centre", shape.centre)
        shape = Circle((x, y), spec.options.get("radius", shape.radius))
    return NoisyShape(shape, setting.p, noise)
