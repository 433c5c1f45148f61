"""The shelves of ``cache=`` and ``--cache``, which never serve a fit of other data or code."""

import os
import re
import time
from functools import cache
from pathlib import Path

from foldwise.home import PACKAGE
from foldwise.learners.assessed import Assessed
from foldwise.learners.fingerprints import VARIABLE, Fingerprint
from foldwise.learners.kept import Folder
from foldwise.learners.named_files import files_of, is_script, named_files, read_script
from foldwise.learners.program import Program
from foldwise.used import Used, changed_at, checksum, digest, edited, first_change, state

# Any learner's result may depend on these, through the encoder or the data that it is given.
_ALWAYS = ("python", "numpy", "pandas", "scipy", "sklearn")
# Not "_", which a shell sets anew for each program.
_VARIABLE_NAME = re.compile(r"\b_*[A-Za-z]\w*")


def cached(folder: Path, learner: Assessed, data_digest: str) -> Folder:
    watch = _Watch(learner)
    settings = [watch.settings, watch.environment(), learner.seed, learner.at]
    name = digest([data_digest, *settings, _own_sources()])
    return Folder(folder / name, watch.used, watch.holds)


class _Watch:
    """The variables, files and libraries of a learner's code, as they were before any fit.

    One that fits change, such as a log or a count of calls, is a result and not an input.
    """

    def __init__(self, learner: Assessed) -> None:
        self._identity, self._runner = learner.identity(), learner.estimator
        found = self._look()
        self.settings = {way: part for way, part in found.parts.items() if VARIABLE not in way}
        self._texts = found.texts
        self._files = {key: state(key) for key in self._named()}
        self._results: set[str] = set()  # the files that fits have written
        self._times = {key: _last_write(key) for key in self._files}
        self._scripts = {x for x in self._files if x.startswith("file:") and is_script(x[5:])}
        self._written_in_first_fit: set[str] = set()
        self._imports = {f"import:{x}": state(f"import:{x}") for x in {*_ALWAYS, *found.libraries}}
        self._values = self._at_first = _values(found)
        self._keys = self._keys_at_first = _keys(found)
        self._is_first = True

    def environment(self) -> list[tuple[str, str]]:
        """The environment variables that the code, the command or their scripts name."""
        texts = [*self._texts, *(read_script(key[5:]) for key in self._scripts)]
        if isinstance(self._runner, Program):
            texts += self._runner.command.words
        names = set(_VARIABLE_NAME.findall(" ".join(texts)))
        return sorted((name, os.environ[name]) for name in names & os.environ.keys())

    def holds(self, used: Used) -> bool:
        values = {key: value for key, value in used.items() if key.startswith("value:")}
        is_same = values.items() <= self._at_first.items() and not first_change(used)
        others = self._files.keys() - used.keys()
        known = {*self._keys_at_first, *(f"result:{key}" for key in others)}
        if not (is_same and known <= used.keys()):
            return False
        self._results |= others
        self._files = {key: was for key, was in self._files.items() if key in used}
        return True

    def used(self) -> Used:
        """After each fit."""
        self._check_files()
        # To look again may take longer than a fit.
        if self._is_first or time.monotonic() > self._next_look:
            found = self._look()
            self._values = dict(self._values.items() & _values(found).items())
            self._keys = self._keys | _keys(found)
            self._is_first = False
        self._results |= self._named() - self._files.keys()
        results = {f"result:{key}": "" for key in self._results}
        return self._files | self._imports | self._values | self._keys | results

    def _named(self) -> set[str]:
        if isinstance(self._runner, Program):
            return set(files_of(self._runner.command))
        return {f"file:{name}" for name in named_files(self._texts)}

    def _check_files(self) -> None:
        """A result is written in each of the first two fits. Any other change is an edit."""
        for key, was in list(self._files.items()):
            is_written = self._times[key] != (now := _last_write(key))
            self._times[key] = now
            if is_written and self._is_first and key not in self._scripts:
                self._written_in_first_fit.add(key)
            elif is_written and key in self._written_in_first_fit:
                del self._files[key]
            elif (now if key.startswith("contents:") else state(key)) != was:
                raise edited(key.partition(":")[2])
            else:
                self._written_in_first_fit.discard(key)

    def _look(self) -> Fingerprint:
        start = time.monotonic()
        found = Fingerprint(self._identity)
        self._next_look = time.monotonic() + 10 * (time.monotonic() - start)
        return found


def _values(found: Fingerprint) -> Used:
    return {f"value:{way}": part for way, part in found.parts.items() if VARIABLE in way}


def _keys(found: Fingerprint) -> Used:
    """Those of dicts. A fit may add one, but one that no fit has seen is a new setting."""
    return {f"key:{way}": "" for way in found.parts if VARIABLE in way and way.endswith("'")}


def _last_write(key: str) -> object:
    kind, _, name = key.partition(":")
    return state(key) if kind == "contents" else changed_at(name)


@cache
def _own_sources() -> str:
    return digest([checksum(path) for path in sorted(PACKAGE.rglob("*.py"))])
