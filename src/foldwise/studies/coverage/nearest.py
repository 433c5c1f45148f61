"""The nearest-neighbour rule, with its exact risk from the Voronoi cells of its training points."""

from itertools import pairwise

import numpy as np
from scipy.spatial import Voronoi
from scipy.spatial.distance import cdist

from foldwise.learners.stacks import StackFit, StackFitter
from foldwise.problems.problem import NoisyShape
from foldwise.problems.shapes import Circle, Polygon, mean_above

_SQUARE = Polygon(((0, 0), (1, 0), (1, 1), (0, 1)))
# They close every cell, and are never the nearest point to anything in the unit square.
_FAR = np.array([[-3, -3], [4, -3], [4, 4], [-3, 4]])


class NearestNeighbour(StackFitter):
    """As unlike the tree as a learner with an exact risk can be."""

    def fit(self, x: np.ndarray, y: np.ndarray, x_test: np.ndarray) -> StackFit:
        nearest = [
            cdist(*pair, "sqeuclidean").argmin(axis=1) for pair in zip(x_test, x, strict=True)
        ]
        risks = self.problem and np.array(
            [nearest_neighbour_risk(self.problem, *data_set) for data_set in zip(x, y, strict=True)]
        )
        return StackFit(np.take_along_axis(y, np.array(nearest), axis=1), risks)


def nearest_neighbour_risk(problem: NoisyShape, x: np.ndarray, y: np.ndarray) -> float:
    """The rule predicts 1 in a region; the oracle does so outside the shape."""
    start, end = _boundary(x, y)
    shape = problem.shape
    if isinstance(shape, Circle):
        inside = _area_in_circle(start, end, shape)
    else:
        inside = _area_in_polygon(start, end, shape)
    outside = _area_in_polygon(start, end, _SQUARE) - inside
    shape_area = shape.area_in(np.zeros((1, 2)), np.ones((1, 2)))[0]
    return float(problem.p + (1 - 2 * problem.p) * (inside + 1 - shape_area - outside))


def _boundary(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The edges of the region that predicts 1, each with that region on its left."""
    diagram, ones = Voronoi(np.vstack([x, _FAR])), np.append(y, [0] * len(_FAR)) == 1
    sides = ones[diagram.ridge_points]
    border = sides[:, 0] != sides[:, 1]
    start, end = diagram.vertices[np.array(diagram.ridge_vertices)[border].T]
    owner = diagram.points[diagram.ridge_points[border][sides[border]]]
    backward = (_cross(end - start, owner - start) < 0)[:, None]
    return np.where(backward, end, start), np.where(backward, start, end)


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]


def _area_in_polygon(start: np.ndarray, end: np.ndarray, polygon: Polygon) -> float:
    """Both regions are signed sums of the areas under their edges; so is their overlap."""
    run = end[:, 0] - start[:, 0]
    slope = np.divide(end[:, 1] - start[:, 1], run, out=np.zeros(len(run)), where=run != 0)
    area = 0.0
    for (x0, y0), (x1, y1) in pairwise(polygon.outline()):
        if x0 == x1:
            continue
        ends = np.clip([start[:, 0], end[:, 0]], min(x0, x1), max(x0, x1))
        edge = y0 + (ends - x0) * (y1 - y0) / (x1 - x0)
        lower = edge.mean(axis=0) - mean_above(edge - start[:, 1] - (ends - start[:, 0]) * slope)
        area += np.sign(x1 - x0) * np.sum((ends[1] - ends[0]) * lower)
    return abs(area)


def _area_in_circle(start: np.ndarray, end: np.ndarray, circle: Circle) -> float:
    """Seen from the centre, an edge sweeps a triangle inside the disc and sectors outside it."""
    start, end = start - circle.centre, end - circle.centre
    step = end - start
    length = np.square(step).sum(axis=1)
    nearest = -(start * step).sum(axis=1) / length
    half = np.sqrt(np.maximum(circle.radius**2 * length - _cross(start, step) ** 2, 0)) / length
    enter, leave = (start + np.clip(nearest + h, 0, 1)[:, None] * step for h in (-half, half))
    angle = sum(
        np.arctan2(_cross(a, b), (a * b).sum(axis=1)) for a, b in ((start, enter), (leave, end))
    )
    return float(np.sum(_cross(enter, leave) + circle.radius**2 * angle) / 2)
