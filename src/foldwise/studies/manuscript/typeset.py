"""Typeset the article in typeset.tex, with the same bytes on every rebuild."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from foldwise.errors import InputError

_INSTALL = (
    "On Debian or Ubuntu: apt-get install texlive-latex-base texlive-latex-recommended. Elsewhere, "
    "install TeX Live. The macros and tables in results/manuscript need no LaTeX."
)
_PDFLATEX = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
_UNDATED = {"SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1", "max_print_line": "1000"}


def latex_version() -> str | None:
    if not shutil.which("pdflatex"):
        return None
    return subprocess.check_output(["pdflatex", "--version"], text=True).partition("\n")[0]


def typeset(parts: Mapping[Path, Path], pdf: Path, source: Path, references: Path) -> None:
    """``parts`` has each file that the article includes, by its path under ``results``."""
    if missing := [name for name in ("pdflatex", "bibtex") if not shutil.which(name)]:
        raise InputError(f"the PDF needs LaTeX, and {missing[0]} was not found. {_INSTALL}")
    for copy in (source, references):
        shutil.copyfile(Path(__file__).with_suffix(copy.suffix), copy)
    sources = {Path("manuscript", copy.name): copy for copy in (source, references)}
    with tempfile.TemporaryDirectory() as scratch:
        for place, file in {**parts, **sources}.items():
            Path(scratch, place).parent.mkdir(exist_ok=True)
            shutil.copyfile(file, Path(scratch, place))
        folder = Path(scratch, "manuscript")
        for command in (_PDFLATEX, ["bibtex"], _PDFLATEX, _PDFLATEX, _PDFLATEX):
            said = _run([*command, source.stem], folder)
        print(said)
        if "There were undefined" in said:
            raise InputError("the manuscript refers to something that is not there. See the log.")
        shutil.copyfile(folder / source.with_suffix(".pdf").name, pdf)


def _run(command: list[str], folder: Path) -> str:
    environment = os.environ | _UNDATED
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    said = done.stdout.decode(errors="replace")
    if not done.returncode:
        return said
    print(said)
    if flipped := re.search(r"Package foldwise Error: (.*)", said):
        raise InputError(f"{flipped[1]} Run more experiments, or reword that sentence.")
    if absent := re.search(r"File `(.*)' not found", said):
        raise InputError(f"LaTeX lacks {absent[1]}. {_INSTALL}")
    raise InputError(f"{command[0]} stopped. The log has its last words.")
