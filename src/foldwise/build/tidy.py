"""Remove the batches that foldwise wrote and that nothing needs any more."""

from collections.abc import Iterable
from pathlib import Path

from foldwise.build.batches import BATCHES, read_spec
from foldwise.build.seals import WORK, Seal, checksum, seal_path, sealed_files


def tidy(planned: Iterable[str]) -> dict[Path, int]:
    """Keep the ``planned`` batches too. Returns the size of each file that was removed."""
    sealed = sealed_files()
    results = [seal for path, seal in sealed.items() if not path.is_relative_to(WORK)]
    needed = {*planned, *(file for seal in results for file in seal.rests_on or ())}
    # A result whose seal does not name its batches may rest on any batch with such a seal.
    some_do_not_say = any(seal.rests_on is None for seal in results)
    removed = {}
    for path, seal in sorted(sealed.items()):
        if not path.is_relative_to(BATCHES) or str(path.with_suffix(".fits")) in needed:
            continue
        if (some_do_not_say and seal.rests_on is None) or not _is_ours(path, seal):
            continue
        files = [path]
        # A batch's description has the checksum of its content in its name.
        if path.suffix == ".fits" and read_spec(str(path.relative_to(BATCHES).with_suffix(""))):
            files.append(path.with_suffix(".spec"))
        for file in files:
            removed[file] = file.stat().st_size
            file.unlink()
        seal_path(path).unlink()
    return removed


def _is_ours(path: Path, seal: Seal) -> bool:
    """Whether it has the sealed bytes, and is not behind a link, where others may need it."""
    is_linked = path.resolve() != WORK.resolve() / path.relative_to(WORK)
    return not is_linked and checksum(path) == seal.sha256
