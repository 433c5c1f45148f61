"""A receipt beside every result says what made it, and Snakemake's records are kept true to it.

Snakemake writes its own record only after a job has ended, and trusts a file that has none. So
a kill at the wrong moment would repeat a finished job, and a failed job or a deleted
``.snakemake`` could leave a stale result standing. A receipt is in place before its result is.
"""

import json
import os
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any

RESULTS = Path("results")
_RECEIPTS = RESULTS / ".receipts"
_SUFFIX = ".receipt"
_FORMAT = 1
_NOT_RESULTS = {"logs", "reference", ".lock", ".partial", _RECEIPTS.name}
# No job has this spec, so a file that is recorded with it is built again.
UNKNOWN = "made by unknown code or settings"


def receipt_path(result: str) -> Path:
    return _RECEIPTS / (result.removeprefix(f"{RESULTS}/") + _SUFFIX)


def receipt_text(spec: str, inputs: list[str], staged: Path) -> str:
    size = staged.stat().st_size if staged.is_file() else None
    return json.dumps({"format": _FORMAT, "spec": spec, "input": sorted(inputs), "size": size})


def reconcile() -> None:
    """Correct Snakemake's record of every result. No job may be running."""
    present = set(_files(RESULTS, _NOT_RESULTS))
    # A result that is gone still tells the results made from it that they are stale.
    receipted = {name.removesuffix(_SUFFIX) for name in _files(_RECEIPTS, set())}
    for name in present | receipted:
        result = f"{RESULTS}/{name}"
        record_path, started = (_state_path(kind, result) for kind in ("metadata", "incomplete"))
        record, receipt = _read(record_path), _read(receipt_path(result))
        if name not in receipted and record and not started.exists():
            continue
        # After a power cut a file may be shorter than it was written.
        is_whole = name not in present or receipt.get("size") == Path(result).stat().st_size
        is_known = is_whole and receipt.get("format") == _FORMAT
        spec, inputs = (receipt["spec"], receipt["input"]) if is_known else (UNKNOWN, [])
        recorded = record.get("params") or [], set(record.get("input") or [])
        if repr(spec) not in recorded[0] or set(inputs) != recorded[1]:
            for path in (record_path, started):
                path.parent.mkdir(parents=True, exist_ok=True)
            corrected = {"record_format_version": 6, "params": [repr(spec)], "input": inputs}
            record_path.write_text(json.dumps(corrected))
        started.unlink(missing_ok=True)


def _files(folder: Path, skipped: set[str]) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        inner = Path(parent).relative_to(folder)
        if not inner.parts:
            folders[:], names[:] = set(folders) - skipped, set(names) - skipped
        yield from (str(inner / name) for name in names if Path(parent, name).exists())


def _state_path(kind: str, result: str) -> Path:
    """Where Snakemake keeps its ``metadata`` or its ``incomplete`` mark for a file."""
    code = urlsafe_b64encode(os.fsencode(result)).decode()
    width = os.pathconf(".", "PC_NAME_MAX") - 1
    *folders, name = (code[at : at + width] for at in range(0, len(code), width))
    return Path(".snakemake", kind, *(f"@{folder}" for folder in folders), name)


def _read(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
