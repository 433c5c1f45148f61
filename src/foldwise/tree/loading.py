"""Open a tree that was saved as JSON."""

import json
import os
from pathlib import Path

from foldwise.errors import InputError
from foldwise.tree.estimator import CVTreeClassifier, CVTreeRegressor
from foldwise.tree.stored import FORMAT, VERSION, restore
from foldwise.tree.survival import CVTreeSurvival

_MODELS = {
    "classification": CVTreeClassifier,
    "regression": CVTreeRegressor,
    "survival": CVTreeSurvival,
}
_MOST_BYTES = 2_000_000_000


def load_tree(
    source: str | os.PathLike[str],
) -> CVTreeClassifier | CVTreeRegressor | CVTreeSurvival:
    """The fitted tree in the text that ``to_json`` gave, or in the file at this path.

    Loading runs no code, so it is safe on a file from anywhere.
    """
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"load_tree needs a path or JSON text, not {type(source).__name__}.")
    text = source if isinstance(source, str) and source.lstrip().startswith("{") else None
    name = "This text" if text else os.fspath(source)
    try:
        record = json.loads(text or _content(Path(source)))
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}.") from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(
            f"{name} is not a whole saved tree. Save one with to_json() or foldwise tree --save."
        )
    if record.get("format_version") not in range(1, VERSION + 1):
        raise InputError(
            f"{name} has format {record.get('format_version')!r}, and this foldwise reads formats "
            f"up to {VERSION}. Upgrade foldwise."
        )
    try:
        model = _MODELS[record["task"]]()
        restore(model, record)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        fault = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(f"{name} is damaged ({fault}). Save the tree again.") from None
    return model


def _content(path: Path) -> bytes:
    """A file that does not start as a tree does is read no further."""
    with path.open("rb") as file:
        start = file.read(100_000)
        if b"{" not in start[:1000]:
            return start
        if os.fstat(file.fileno()).st_size > _MOST_BYTES:
            raise InputError(f"{path} is past the limit of 2 GB for a tree. Name a saved tree.")
        return start + file.read()
