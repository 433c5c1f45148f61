"""The splits of an assessment, with all else that its interval needs to know of the data.

The file has a line for each row of the data. A split's column is named after a digest of the data
and of the split, so predictions that carry that name can be for nothing else.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from foldwise.assessment.design import method_for
from foldwise.data.dataset import Dataset
from foldwise.entries import user_path
from foldwise.errors import InputError
from foldwise.intervals.sites import MOST_SITES
from foldwise.learners.fingerprints import Fingerprint
from foldwise.metrics.censoring import excess_events, followed
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.output.files import write_whole
from foldwise.splits.dependence import Dependence, NewUnits, SameUnits, Times
from foldwise.splits.schemes import Plan
from foldwise.splits.split import Split, split_key
from foldwise.used import digest
from foldwise.wording import count

FORMAT = 1
_ROLES = np.array(["", "train", "test", "both"], object)
_OF_ROWS = ("truth", "follow_up", "group", "time", "weight", "by")


class Splits:
    """An assessment's splits. It yields each one's name, training rows, and rows to predict."""

    def __init__(self, rows: pd.DataFrame, about: dict[str, Any]) -> None:
        """``rows`` holds numbers for each row with a target, by its place in the user's table."""
        self._rows, self._about = rows, about
        self.data = _dataset(rows, about)
        self.index = pd.RangeIndex(about["size"])  # the rows' labels, where X had any
        self.settings = {key: about[key] for key in ("seed", "quick", "method")}
        options = Options(**self.settings)
        plan = Plan(self.data.dependence, self.data.classes, options.seed, options.quick)
        schemes = method_for(self.data, options).schemes(plan).values()
        every = {split_key(split): split for scheme in schemes for split in scheme.splits(plan)}
        numbers = rows.reset_index().to_numpy(float).tobytes()
        whole = digest([json.dumps(about), list(rows), numbers])
        self.by_name: dict[str, Split] = {
            f"split_{at:02}_{digest([whole, key])[:8]}": every[key]
            for at, key in enumerate(every, 1)
        }

    @classmethod
    def of(cls, data: Dataset, options: Options, size: int) -> Self:
        """``size`` counts the rows of the user's table, with those that have no target."""
        dependence, counts = data.dependence, data.dependence.counts()
        groups = getattr(dependence, "groups", dependence)
        rows: dict[str, Any] = {"truth": data.target}
        if data.is_survival:
            rows = {"truth": data.classes, "follow_up": data.y["time"]}
        rows |= {"group": groups.unit} if "groups" in counts else {}
        rows |= {"time": dependence.unit} if dependence.in_time else {}
        rows |= {} if data.weights is None else {"weight": data.weights}
        rows |= {} if data.subgroups is None else {"by": data.subgroups.codes}
        are_sites = groups.names is not None and groups.units <= MOST_SITES
        given = data.X if data.cells is None else data.cells
        about = {
            "size": size,
            "labels": data.labels,
            "subgroups": None if data.subgroups is None else list(data.subgroups.categories),
            "sites": list(map(str, groups.names)) if are_sites else None,
            "units": counts.get("units"),
            "horizon": counts.get("horizon"),
            "seed": int(options.seed),
            "quick": bool(options.quick),
            "method": options.method,
            "X": digest(Fingerprint(given).parts),
            "features": data.features if data.cells is None else list(data.cells),
            "dropped": data.dropped,
            "notes": data.notes,
            "source": data.source,
        }
        return cls(pd.DataFrame(rows, data.places), json.loads(json.dumps(about, default=str)))

    @classmethod
    def read(cls, path: str | Path) -> Self:
        try:
            table = pd.read_csv(user_path(str(path)), dtype=object)
            if (version := float(table["format"].iloc[0])) > FORMAT:
                raise InputError(f"{path} has format {version:g}. Upgrade foldwise to read it.")
            rows = table.filter(_OF_ROWS).astype(float).set_axis(table["row"].astype(int)).dropna()
            found = cls(rows, json.loads(table["about"].iloc[0]))
            ours, theirs = (x.filter(regex="^split_").fillna("") for x in (found.table(), table))
            if list(ours) == list(theirs) and np.array_equal(ours, theirs):
                return found
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError):
            pass
        raise InputError(
            f"{path} is no file of foldwise splits, or was edited. Give it as it was written. The "
            "same data and options write the same file again."
        )

    def __len__(self) -> int:
        return len(self.by_name)

    def __iter__(self) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        places = self._rows.index.to_numpy()
        for name, (train, test) in self.by_name.items():
            yield name, places[self.data.dependence.in_order(train)], np.sort(places[test])

    def __repr__(self) -> str:
        return f"<{count(len(self), 'split')} of {count(len(self._rows), 'row')}>"

    @property
    def size(self) -> int:
        return self._about["size"]

    def table(self) -> pd.DataFrame:
        """The splits as they are saved, with a line for each row of the data."""
        columns: dict[str, Any] = {"row": np.arange(self.size)}
        for name, train, test in self:
            role = np.zeros(self.size, int)
            role[train] += 1
            role[test] += 2
            columns[name] = _ROLES[role]
        rows = self._rows.astype(object).reindex(columns["row"])
        first = pd.DataFrame({"format": [FORMAT], "about": [json.dumps(self._about)]}, dtype=object)
        return pd.concat([pd.DataFrame(columns), rows, first], axis=1)

    def text(self) -> str:
        return self.table().to_csv(index=False, lineterminator="\n")

    def save(self, path: str | Path) -> None:
        write_whole(user_path(str(path)), self.text())


def _dataset(rows: pd.DataFrame, about: dict[str, Any]) -> Dataset:
    labels, y = about["labels"], rows["truth"].to_numpy(float)
    target = y
    if labels:
        target = y.astype(int)
        y = pd.Series(labels).to_numpy()[target]
    elif "follow_up" in rows:
        y = followed(y, rows["follow_up"].to_numpy())
        target = excess_events(y)
    subgroups = None
    if "by" in rows:
        subgroups = pd.Categorical.from_codes(rows["by"].astype(int), about["subgroups"])
    return Dataset(
        np.empty((len(y), 0)),
        y,
        target=target,
        labels=labels,
        dependence=_dependence(rows, about),
        weights=rows["weight"].to_numpy(float) if "weight" in rows else None,
        subgroups=subgroups,
        places=rows.index.to_numpy(int),
        cells=pd.DataFrame(columns=about["features"]),
        notes=[Note(*note) for note in about["notes"]],
        dropped=about["dropped"],
        source=dict(about["source"]),
    )


def _dependence(rows: pd.DataFrame, about: dict[str, Any]) -> Dependence:
    groups = Dependence(np.arange(len(rows)))
    if "group" in rows:
        groups = Dependence(rows["group"].to_numpy(int), names=about["sites"])
    if "time" not in rows:
        return groups
    times = rows["time"].to_numpy(int)
    if about["units"] is None:
        return Times(times, about["horizon"])
    kind = SameUnits if about["units"] == "same" else NewUnits
    return kind(times, about["horizon"], groups=groups)
