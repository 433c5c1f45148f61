"""How far can a cross-validation error be trusted?

The names in ``__all__`` and in ``foldwise.bound`` are the public interface; all else may change.
They load on first use, so that commands and jobs start quickly.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "CVTreeClassifier": "foldwise.tree.estimator",
    "InputError": "foldwise.errors",
    "assess": "foldwise.assessment.assess",
    "plot_cv_curve": "foldwise.plots.tree",
    "plot_frontier": "foldwise.plots.tree",
    "plot_tree": "foldwise.plots.tree",
    "simulate": "foldwise.study.simulate",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "bound":
        return import_module("foldwise.bound")
    if name not in _HOMES:
        raise AttributeError(f"module 'foldwise' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "bound"]
