"""The steps that end the default build: the manifest of its files, and the report on them."""

from collections.abc import Sequence

from foldwise.studies.report.manifest import code_hash, versions
from foldwise.studies.study import Config, Step, Study
from foldwise.studies.tree_paper.design import DESIGNS, READINGS
from foldwise.studies.tree_paper.plan import cells_file


def record_of(built: Sequence[Study], config: Config) -> Study:
    artifacts = [file for study in built for file in study.files]
    cells = [cells_file(design, reading) for reading in READINGS for design in DESIGNS]
    manifest = Step(
        "manifest",
        "manifest",
        inputs={"artifacts": artifacts},
        settings={"config": dict(config), "code_hash": code_hash(), "versions": versions()},
        files=["manifest.json"],
    )
    report = Step(
        "report",
        "report",
        inputs={"manifest": "manifest.json", "artifacts": artifacts, "cells": cells},
        settings={"headings": {study.name: study.heading for study in built if study.heading}},
        files=["report.html", "verdict.txt"],
    )
    return Study("report", [manifest, report])
