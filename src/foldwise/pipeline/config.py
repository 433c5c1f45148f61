"""The defaults, with a user's config laid over them and checked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from foldwise.errors import InputError
from foldwise.paper.design import READINGS
from foldwise.pipeline.config_text import read_file
from foldwise.pipeline.schema import coerce, faults
from foldwise.study.setting import training_size

OWN_CONFIG = Path("config.yaml")
_MOST_FAULTS_SHOWN = 10
_MOST_BATCHES = 100_000
_MOST_POINTS = 10**13


def load_config(home: Path, *overlays: Mapping[str, Any]) -> dict[str, Any]:
    """The checked config. Each file in ``workflow/schemas`` describes some top-level keys."""
    keys: dict[str, Any] = {}
    for path in sorted((home / "workflow/schemas").glob("*.yaml")):
        keys |= yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    schema = {"properties": keys, "additionalProperties": False}
    config = coerce(reduce(merge, overlays, read_file(home / "config.yaml")), schema)
    # The keys of another format may mean other things, so say nothing about them.
    _refuse(faults(config, {"properties": {"format": keys["format"]}}))
    _refuse(faults(config, schema))
    _refuse(list(_sample_faults(config["paper"], config["folds"])))
    return config


def check_work(runs: Iterable[Any]) -> None:
    """Refuse runs whose jobs Snakemake could not even list, though each key is within limits."""
    runs = list(runs)
    batches = sum(-(-run.experiments // run.batch_size) for run in runs)
    points = sum(run.experiments * (run.setting.n_train + run.setting.n_test) for run in runs)
    if points > _MOST_POINTS:
        raise InputError(
            f"Bad config: its experiments draw {points:.1e} points in all, and the limit is "
            f"{_MOST_POINTS:.0e}. Lower experiments or the sample sizes."
        )
    if batches > _MOST_BATCHES:
        raise InputError(
            f"Bad config: its experiments make {batches:,} batches, and the limit is "
            f"{_MOST_BATCHES:,}. Raise batch_size or lower experiments."
        )


def overlay_files(home: Path, named: Iterable[Path]) -> list[Path]:
    """The working folder's own config, unless that is the defaults, and then the named files."""
    is_own = OWN_CONFIG.exists() and not OWN_CONFIG.samefile(home / "config.yaml")
    return [OWN_CONFIG, *named] if is_own else list(named)


def merge(defaults: Any, overlay: Any) -> Any:
    """Blocks merge key by key. Anything else, a list too, is replaced whole."""
    if not isinstance(defaults, Mapping):
        return overlay
    if isinstance(overlay, Mapping):
        return {**defaults, **{key: merge(defaults.get(key), overlay[key]) for key in overlay}}
    # A block whose keys are all commented out changes nothing.
    return defaults if overlay is None else overlay


def _sample_faults(paper: Mapping[str, Any], folds: int) -> Iterator[str]:
    """The audit runs both readings, so each design must suit both."""
    cure = f"fewer points than the {folds} folds: raise it, or lower folds."
    for name, design in paper.items():
        if design.get("n_train", folds) < folds:
            yield f"paper.{name}.n_train is {design['n_train']}, {cure}"
    for at, total in enumerate(paper["sizes"]["totals"]):
        for train, test in paper["sizes"]["ratios"]:
            for points in sorted(scale * total for scale in READINGS.values()):
                n_train = training_size(points, train, test)
                split = f"paper.sizes.totals[{at}] is {total}, which at the ratio {train}:{test}"
                if n_train < folds:
                    yield f"{split} trains on {n_train}, {cure}"
                    break
                if n_train == points:
                    yield f"{split} leaves no test point: raise it, or change the ratio."
                    break


def _refuse(found: Sequence[str]) -> None:
    if len(found) == 1:
        raise InputError(f"Bad config: {found[0]}")
    if found:
        shown, rest = found[:_MOST_FAULTS_SHOWN], len(found) - _MOST_FAULTS_SHOWN
        lines = [*shown, f"There are {rest} more."] if rest > 0 else shown
        raise InputError("\n  ".join(["Bad config:", *lines]))
