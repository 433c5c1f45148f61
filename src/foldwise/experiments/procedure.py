"""How the experiments of one setting are made."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from pkgutil import resolve_name
from typing import Any

import numpy as np

# Arrays of one length, by name. The one called ``experiment`` holds each row's index.
Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Procedure:
    """Three functions, each named as ``module:function``, and all that they are told.

    ``drawer(settings, experiments)`` yields the data of a range of experiments in chunks, and
    ``fitter(settings, chunks)`` yields their rows. ``sampler(settings, index)`` gives the data of
    one as a frame, for people. An experiment must depend on the settings and its own index alone,
    so that batches never change a number. As names, the functions load only in the job that calls
    them.
    """

    drawer: str
    fitter: str
    sampler: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    # The import paths that a user named, and the user's files that the functions run or read.
    own_code: tuple[str, ...] = ()
    own_data: tuple[str, ...] = ()
    # Roughly what one experiment draws and takes. These size batches, and change no number.
    values: int = 1
    seconds: float = 1e-6
    fits_trees: bool = False

    def draw(self, experiments: range) -> Iterator[Columns]:
        return resolve_name(self.drawer)(self.settings, experiments)

    def fit(self, chunks: Iterable[Columns]) -> Columns:
        """The rows of the chunks' experiments, in the order of their indices."""
        rows = joined(resolve_name(self.fitter)(self.settings, chunks))
        order = rows["experiment"].argsort(kind="stable")
        return {name: column[order] for name, column in rows.items()}


def joined(chunks: Iterable[Columns]) -> Columns:
    parts = list(chunks)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
