"""From all that a job was seen to read and write, what its result depends on."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from foldwise.used import Used, changed_at, edited, first_change, state

# A folder may gain files at any time, so a new one makes only the next run rebuild.
_MUST_STAY = ("file", "contents", "link", "import")


class Sighting(NamedTuple):
    how: str
    key: str
    state: str | None
    path: str
    changed_at: int  # 0 if the state is of the very bytes that were read


def conclude(sightings: list[Sighting], started: int, inherited: Iterable[Used]) -> Used:
    """What the job used, with what its batches did. None of it may have changed since."""
    written = {seen.path for seen in sightings if seen.how == "wrote"}
    folders_written = {str(Path(path).parent) for path in written}
    used: Used = {}
    for how, key, found, path, time_then in sightings:
        time_now = changed_at(path) if time_then else 0
        is_scratch = time_then > started and not time_now
        is_changed = how == "may write" and state(f"{key.partition(':')[0]}:{path}") != found
        if how != "declared" and (path in written or is_scratch or is_changed):
            continue
        if key.startswith("folder:"):
            used[key] = state(key) if path in folders_written else found
        # The time shows an edit that was undone.
        elif used.setdefault(key, found) != found or (time_now != time_then and how != "may write"):
            raise edited(path)
    records = [used, *inherited]
    for record in records:
        if name := first_change(record, _MUST_STAY):
            raise edited(name)
    return {key: found for record in records for key, found in sorted(record.items())}
