"""Distributions of labelled points whose best classifier, the oracle, is known."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from foldwise.errors import InputError
from foldwise.study.setting import Setting
from foldwise.study.shapes import SHAPES, Shape


@dataclass(frozen=True)
class NoisyShape:
    """Points uniform on the unit square, labelled 1 with probability p inside and 1 − p outside."""

    shape: Shape
    p: float

    @property
    def oracle_risk(self) -> float:
        return min(self.p, 1 - self.p)

    def draw(
        self, streams: Iterable[np.random.Generator], count: int, size: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """``size`` points from each of ``count`` streams: inputs, labels, the oracle's labels."""
        uniform = np.empty((count, 3, size))
        for block, rng in zip(uniform, streams, strict=True):
            rng.random(out=block)
        outside = ~self.shape.contains(uniform[:, 0], uniform[:, 1])
        labels = outside ^ (uniform[:, 2] < self.p)
        oracle = ~outside if self.p > 0.5 else outside
        x = np.stack([uniform[:, 0], uniform[:, 1]], axis=-1)
        return x, labels.view(np.uint8), oracle.view(np.uint8)

    def risk_of_boxes(
        self, lower: np.ndarray, upper: np.ndarray, label: np.ndarray, leaves: np.ndarray
    ) -> np.ndarray:
        """The exact risk of trees whose leaf boxes are listed in turn, ``leaves[i]`` for tree i."""
        lower, upper = np.clip(lower, 0, 1), np.clip(upper, 0, 1)
        inside = self.shape.area_in(lower, upper)
        wrong = np.where(label, inside, np.prod(upper - lower, axis=1) - inside)
        tree = np.repeat(np.arange(len(leaves)), leaves)
        return self.p + (1 - 2 * self.p) * np.bincount(tree, wrong, len(leaves))


def make_problem(setting: Setting) -> NoisyShape:
    if not isinstance(setting.problem, str) or setting.problem not in SHAPES:
        raise InputError(f"Unknown problem {setting.problem!r}: choose {', '.join(SHAPES)}.")
    return NoisyShape(SHAPES[setting.problem], setting.p)
