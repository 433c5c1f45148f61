"""The defaults, with a user's config laid over them and checked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, reduce
from pathlib import Path
from typing import Any

from foldwise.config.schema import coerce, faults, schema_like
from foldwise.config.text import read_file
from foldwise.errors import InputError
from foldwise.experiments.setting import training_size
from foldwise.studies.tree_paper.design import READINGS

OWN_CONFIG = Path("config.yaml")
_MOST_FAULTS_SHOWN = 10

_shipped = cache(read_file)


def load_config(home: Path, *overlays: Mapping[str, Any]) -> dict[str, Any]:
    """The checked config."""
    defaults, keys = _shipped(home / "config.yaml"), _shipped(home / "workflow/schemas/config.yaml")
    schema = schema_like(defaults)
    schema["properties"] |= keys
    config = coerce(reduce(merge, overlays, defaults), schema)
    # The keys of another format may mean other things, so say nothing about them.
    _refuse(faults(config, {"properties": {"format": keys["format"]}}))
    _refuse(faults(config, schema))
    _refuse(list(_sample_faults(config["paper"], config["folds"])))
    return config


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
    """The audit runs every reading, so each design must suit all."""
    cure = f"fewer points than the {folds} folds: raise it, or lower folds."
    for name, design in paper.items():
        if design.get("n_train", folds) < folds:
            yield f"paper.{name}.n_train is {design['n_train']}, {cure}"
    for at, total in enumerate(paper["sizes"]["totals"]):
        for train, test in paper["sizes"]["ratios"]:
            for points in sorted({reading.usual_scale * total for reading in READINGS.values()}):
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
