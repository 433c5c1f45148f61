"""The shelves of ``cache=`` and ``--cache``, which never serve a fit of other data or code."""

import time
from functools import cache
from pathlib import Path

from foldwise.errors import InputError
from foldwise.home import PACKAGE
from foldwise.learners.assessed import Assessed
from foldwise.learners.fingerprints import VARIABLE, Fingerprint
from foldwise.learners.kept import Folder
from foldwise.learners.named_files import is_script, named_files
from foldwise.learners.program import Program
from foldwise.used import Used, checksum, digest, first_change, state

# Any learner's result may depend on these, through the encoder or the data that it is given.
_ALWAYS = ("python", "numpy", "pandas", "scipy", "sklearn")


def cached(folder: Path, learner: Assessed, data_digest: str) -> Folder:
    watch = _Watch(learner)
    name = digest([data_digest, watch.settings, learner.seed, learner.at, _own_sources()])
    return Folder(folder / name, watch.used, watch.holds)


class _Watch:
    """The variables, files and libraries of a learner's code, as they were before any fit.

    One that a fit changes, such as a log or a count of calls, is a result and not an input.
    """

    def __init__(self, learner: Assessed) -> None:
        self._identity, runner = learner.identity(), learner.estimator
        found = self._look()
        self.settings = {way: part for way, part in found.parts.items() if VARIABLE not in way}
        files = runner.files if isinstance(runner, Program) else named_files(found.texts)
        self._files = {f"file:{name}": state(f"file:{name}") for name in files}
        self._scripts = {f"file:{name}" for name in files if is_script(name)}
        self._imports = {f"import:{x}": state(f"import:{x}") for x in {*_ALWAYS, *found.libraries}}
        self._values = self._at_first = _values(found)
        self._is_first = True

    def holds(self, used: Used) -> bool:
        values = {key: value for key, value in used.items() if key.startswith("value:")}
        return values.items() <= self._at_first.items() and not first_change(used)

    def used(self) -> Used:
        for key in [key for key, was in self._files.items() if state(key) != was]:
            if key in self._scripts:
                name = key.partition(":")[2]
                raise InputError(f"{name} was edited during the run. Run it again.")
            del self._files[key]
        # To look again may take longer than a fit.
        if self._is_first or time.monotonic() > self._next_look:
            self._values = dict(self._values.items() & _values(self._look()).items())
            self._is_first = False
        return self._files | self._imports | self._values

    def _look(self) -> Fingerprint:
        start = time.monotonic()
        found = Fingerprint(self._identity)
        self._next_look = time.monotonic() + 10 * (time.monotonic() - start)
        return found


def _values(found: Fingerprint) -> Used:
    return {f"value:{way}": part for way, part in found.parts.items() if VARIABLE in way}


@cache
def _own_sources() -> str:
    return digest([checksum(path) for path in sorted(PACKAGE.rglob("*.py"))])
