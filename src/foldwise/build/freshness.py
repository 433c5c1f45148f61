"""Why a step's results are out of date, and the input by which Snakemake is told so."""

import os
import re
import shutil
import sys
import time
from collections.abc import Collection
from pathlib import Path

from foldwise.build.seals import Results
from foldwise.studies.study import Step
from foldwise.used import checksum, first_change


def why_stale(
    results: Results, step: Step, settings: dict[str, str], kinds: Collection[str]
) -> str:
    """Why the step must run, or "" if its seals show that it would make the same bytes."""
    checked = None  # The outputs of one job have the same record, which is checked once.
    for name in step.outputs:
        seal, found = results.seal(results.root / name), checksum(results.root / name)
        if not (found and seal and seal.settings and seal.used) or seal.inputs is None:
            return "not sealed" if found else "not built"
        if seal.sha256 != found:
            say_damaged(results.root / name)
            return f"{Path(name).name} damaged"
        if checked == (record := (seal.settings, seal.inputs, seal.used)):
            continue
        checked = record
        keys = [
            key for key in settings | seal.settings if settings.get(key) != seal.settings.get(key)
        ]
        if keys:
            return f"settings changed {' '.join(dict.fromkeys(map(str.strip, keys)))}"
        inputs = (file for file, was in seal.inputs.items() if checksum(results.root / file) != was)
        if changed := first_change(seal.used, kinds) or next(inputs, ""):
            return f"{changed} changed"
    return ""


def say_damaged(path: Path) -> None:
    print(f"{path} is damaged or was edited, so it is not used.", file=sys.stderr)


def write_stamp(folder: Path, why: str, outputs: list[Path]) -> Path:
    """Leave one file in the folder: a stamp that is newer than the outputs, named after why."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    stamp = folder / re.sub(r"[^A-Za-z0-9_.]+", "-", why)[-100:].strip("-.")
    # Snakemake skips a newer input whose checksum it has on record.
    stamp.write_text(os.urandom(8).hex())
    newest = max((path.stat().st_mtime for path in outputs if path.exists()), default=0)
    if newest >= stamp.stat().st_mtime:  # They are from a clock that is ahead. The job undoes this.
        os.utime(stamp, (time.time(), newest + 1))
    return stamp
