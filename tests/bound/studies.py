"""Run the studies in memory, through the formats that the workflow saves."""

import copy
import tempfile
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pandas as pd

from foldwise.config.loading import load_config, merge
from foldwise.experiments.parquet import save_experiments
from foldwise.experiments.procedure import joined
from foldwise.output.tables import load_table, save_table
from foldwise.studies.bound_paper.plan import BOUND_STUDIES, study_settings
from foldwise.studies.bound_paper.scenarios import draw, fit
from tests.workflow.project import CHECKOUT, SMALL


def settings_of(study, **overlay):
    small = merge({"bound": copy.deepcopy(SMALL["bound"])}, overlay)
    return study_settings(load_config(CHECKOUT, small), study)


def fits_of(settings):
    parts = fit(settings, draw(settings, range(settings["data_sets"])))
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def findings_of(study, **overlay):
    settings = settings_of(study, **overlay)
    module = import_module(f"foldwise.studies.bound_paper.{study}")
    with tempfile.TemporaryDirectory() as folder:
        chunks = fit(settings, draw(settings, range(settings["data_sets"])))
        save_experiments(rows := Path(folder) / "rows.parquet", ([joined(chunks)], {}))
        found = module.exhibit(rows, settings)
        save_table(found.numbers, path := Path(folder) / "table.csv")
        return replace(found, numbers=load_table(path))


def tables_of(**overlay):
    return {study: findings_of(study, **overlay).numbers for study in BOUND_STUDIES}
