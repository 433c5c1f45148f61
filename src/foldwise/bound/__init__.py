"""What a cross-validation design can guarantee, for any learner and any bounded loss.

The names in ``__all__`` are the public interface. They load on first use.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "designs": ["AllSplits", "Blocks", "KFold", "LeaveOneOut", "RandomSplits", "SingleSplit"],
    "estimate": ["cv_estimate"],
    "guarantees": ["guarantee", "invalid_printed_bound", "required_n"],
    "histogram": ["HistogramRule", "MajorityVote"],
    "pruned_tree": ["PrunedTree"],
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
