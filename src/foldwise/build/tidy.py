"""Remove the batches that foldwise wrote and that nothing needs any more."""

from collections.abc import Iterable
from pathlib import Path

from foldwise.build.batches import read_spec
from foldwise.build.seals import Results
from foldwise.used import checksum


def tidy(results: Results, wanted: Iterable[str]) -> dict[Path, int]:
    """Keep the batches with the ``wanted`` names too. Returns the size of each removed file."""
    stems = (
        path.relative_to(results.seals).with_suffix("") for path in results.seals.rglob("*.json")
    )
    files = sorted(filter(Path.is_file, (results.root / stem for stem in stems)))
    sealed = {path: seal for path in files if (seal := results.seal(path))}
    shown = [seal for path, seal in sealed.items() if not path.is_relative_to(results.work)]
    needed = {results.batches / f"{name}.fits" for name in wanted}
    needed |= {results.root / name for seal in shown for name in seal.rests_on or ()}
    # A result whose seal does not name its batches may rest on any batch with such a seal.
    some_do_not_say = any(seal.rests_on is None for seal in shown)
    removed = {}
    for path, seal in sealed.items():
        if not path.is_relative_to(results.batches) or path in needed:
            continue
        # Behind a link, others may need it.
        is_linked = path.resolve() != results.work.resolve() / path.relative_to(results.work)
        if (
            (some_do_not_say and seal.rests_on is None)
            or is_linked
            or checksum(path) != seal.sha256
        ):
            continue
        has_spec = path.suffix == ".fits" and read_spec(path)
        for file in [path, path.with_suffix(".spec")] if has_spec else [path]:
            removed[file] = file.stat().st_size
            file.unlink()
        results.seal_path(path).unlink()
    return removed
