"""Run the studies in memory, through the formats that the workflow saves."""

import copy
import tempfile
from importlib import import_module
from pathlib import Path

import pandas as pd

from foldwise.bound.studies.fitting import fit_trials
from foldwise.bound.studies.trials import draw_trials
from foldwise.pipeline.bound import BOUND_STUDIES, bound_table_settings
from foldwise.pipeline.config import load_config, merge
from foldwise.storage.tables import load_table, save_table
from tests.workflow.project import CHECKOUT, SMALL


def settings_of(study, **overlay):
    small = merge({"bound": copy.deepcopy(SMALL["bound"])}, overlay)
    return bound_table_settings(load_config(CHECKOUT, small), study)


def fits_of(settings):
    parts = fit_trials(settings, draw_trials(settings))
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def findings_of(study, **overlay):
    settings = settings_of(study, **overlay)
    found = import_module(f"foldwise.bound.studies.{study}").tabulate(fits_of(settings), settings)
    with tempfile.TemporaryDirectory() as folder:
        save_table(found.table, path := Path(folder) / "table.csv")
        return found._replace(table=load_table(path))


def tables_of(**overlay):
    return {study: findings_of(study, **overlay).table for study in BOUND_STUDIES}
