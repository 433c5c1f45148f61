"""Which shelf each learner's fits go to."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from foldwise.assessment.fitting import Source
from foldwise.data.dataset import Dataset
from foldwise.entries import user_path
from foldwise.learners.assessed import Assessed
from foldwise.learners.cache import cached
from foldwise.learners.fingerprints import of_data
from foldwise.learners.foreign import Commanded, Foreign
from foldwise.learners.kept import Shelf
from foldwise.options import Options
from foldwise.splits.split import Split

# With no cache, a command's fits wait here until the assessment is done.
_UNFINISHED = Path("foldwise-fits")


@contextmanager
def sources(
    learners: list[Assessed],
    data: Dataset,
    options: Options,
    splits: list[Sequence[Split]],
    shelves: Mapping[str, Shelf] | None,
) -> Iterator[list[Source]]:
    data_digest, found, unfinished = cache(partial(of_data, data)), [], []
    for learner in learners:
        shelf: Shelf | None = Shelf() if isinstance(learner, Foreign) else None
        if shelves is not None:
            shelf = shelves[learner.name]
        elif options.cache is not None or isinstance(learner, Commanded):
            folder = _UNFINISHED if options.cache is None else user_path(options.cache)
            if isinstance(learner, Commanded):
                learner.estimator.command.check_program()
            shelf = kept = cached(folder, learner, data_digest(isinstance(learner, Commanded)))
            kept.make_folder()
            unfinished += [kept] if options.cache is None else []
            if isinstance(learner, Commanded):
                learner = replace(learner, logs=kept.path)
        found.append(Source(learner, data, splits, shelf))
    try:
        yield found
    except BaseException:
        for kept in unfinished:
            kept.remove_if_empty()
        raise
    for kept in unfinished:
        kept.clear()
