"""Assess a file: of cases, of predictions, or of fold scores.

``given`` holds a command's flags or a data set's keys. One that is absent or None has its default.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise.assessment.from_predictions import ONLY, assess_predictions, assess_table, truth_for
from foldwise.assessment.from_scores import assess_scores
from foldwise.assessment.held_out import SCORES, is_our_table, with_own_options
from foldwise.assessment.predictions import Given, as_given
from foldwise.assessment.result import Assessment
from foldwise.data import from_file
from foldwise.data.dataset import Dataset
from foldwise.data.reading.grid import MAX_PREDICTIONS, ROW_NAMES, Request
from foldwise.data.reading.options import read_options
from foldwise.data.reading.table import AS_YEARS, Table, find_column, read_table
from foldwise.data.summary import summarise_table
from foldwise.doubts.columns import check_features
from foldwise.doubts.horizon import with_horizon
from foldwise.doubts.settle import may_show_dependence, read_cases, settled_file
from foldwise.entries import from_keys, listed, typed, under
from foldwise.errors import InputError
from foldwise.metrics.catalogue import known_name
from foldwise.options import ROLES, Options
from foldwise.wording import quote


def assess_file(path: Path, given: Mapping[str, Any]) -> Assessment:
    data, options, entries = read_file(path, given)
    from foldwise.assessment.from_fits import assess_fits
    from foldwise.learners.making import make_fitters

    learners = make_fitters(
        entries, options.seed, options.n_jobs, bool(data.labels), data.is_survival
    )
    return assess_fits(learners, data, options, ranked=len(learners) > 1, describe_all=True)


def read_file(path: Path, given: Mapping[str, Any]) -> tuple[Dataset, Options, list[Any]]:
    """The data as these learners will meet them, and the learners."""
    options, entries = from_keys(Options, given), listed(given.get("learner") or "tree")
    with under(str(path)):
        table = read_cases(path, read_options(given), options)
        from_file.with_names(table, options)
    # The engine takes seconds to load, so refuse a bad file or column first.
    from foldwise.learners.making import is_command, task_of

    classes, commands = task_of(entries, options), list(map(is_command, entries))
    with under(str(path)):
        data = settled_file(table, options, classes, for_commands=any(commands))
        data = with_horizon(data, options)
        if not all(commands):
            check_features(data, options)
    if all(commands):  # They are given dates as they were written.
        data.notes = [note for note in data.notes if not note.text.endswith(AS_YEARS)]
    data.source |= {"file": path.name, "columns": summarise_table(table, data.source["target"])}
    return data, options, entries


def splits_of_file(path: Path, given: Mapping[str, Any]) -> Any:
    """The splits that `assess_file` would give to a command."""
    from foldwise.assessment.splits_file import Splits

    options = from_keys(Options, given)
    with under(str(path)):
        table = read_cases(path, read_options(given), options)
        data = with_horizon(settled_file(table, options, for_commands=True), options)
    data.source["file"] = path.name
    return Splits.of(data, options, len(table.lines))


def assess_file_for_splits(path: Path, given: Mapping[str, Any]) -> Assessment:
    from foldwise.assessment.from_splits import KEYS, answers_in_table, assess_answers, open_splits

    splits = open_splits(given["splits"], given)
    with under(str(path)):
        table = read_table(path, Request(read_options(given), MAX_PREDICTIONS))
        columns = {}
        for name in (name for name in table.names if name != ROW_NAMES):
            key = name.lower() if name.lower() in KEYS else name
            is_text = key in ("split", "learner") or table.read(name, True).how["type"] != "number"
            columns[key] = table.text(name) if is_text else from_file.target_column(table, name)[0]
        return assess_answers(splits, answers_in_table(splits, pd.DataFrame(columns)), given)


def assess_file_of_predictions(path: Path, given: Mapping[str, Any]) -> Assessment:
    with under(str(path)):
        needed = partial(_columns_of_predictions, given)
        table = read_table(path, Request(read_options(given), MAX_PREDICTIONS, needed))
        if _means_our_table(given, table.names):
            return _assess_our_table(table, given, path.name)
        if not (given["truth"] and given["prediction"]):
            raise InputError(
                "name its columns: --truth and --prediction, or --scores for fold scores. If the "
                "predictions are for the file of foldwise splits, give that as --splits."
            )
        options = from_keys(Options, given)
        truth = table.find(given["truth"], "--truth")
        options = from_file.with_names(table, replace(options, target=truth))
        y, notes = from_file.target_column(table, truth)
        used = {truth, *(getattr(options, role) for role in ROLES if role != "by")}
        candidates = {}
        for wanted in given["prediction"]:
            names = _columns_of_a_model(table.names, wanted)
            if repeated := used & set(names):
                raise InputError(f"{quote(min(repeated))} is given twice. Give it one role.")
            used |= set(names)
            is_whole_model = len(names) > 1 and len(given["prediction"]) == 1
            name = ONLY if is_whole_model else ",".join(names)
            candidates[name] = _predictions(table, names, truth, notes)
        known = y.notna()
        roles = from_file.role_columns(table, options, known)
        roles |= {role: x.reindex(y.index) for role, x in roles.items() if hasattr(x, "reindex")}
        data, kept = truth_for(y, candidates, replace(options, **roles), y.index.to_numpy())
        data.notes = from_file.reading_notes(table.notes + notes) + data.notes
        data.source |= from_file.source_of(options) | {"file": path.name}
        unused = [name for name in table.names if name not in used]
        from_file.add_evidence(data, table, unused, known)
        return assess_predictions(data, kept, options, given["test_set"], ranked=len(kept) > 1)


def _means_our_table(given: Mapping[str, Any], names: list[str]) -> bool:
    """Whether the file is a table that `assess` wrote, and no other columns of it are named."""
    is_plain = given["truth"] in (None, "truth") and given["fold"] in (None, "fold")
    said = [name for wanted in given["prediction"] or [] for name in wanted.split(",")]
    is_whole = len(given["prediction"] or []) < 2
    ours = all(name == "prediction" or name.startswith(SCORES) for name in said)
    return is_our_table(names) and is_plain and is_whole and ours


def _assess_our_table(table: Table, given: Mapping[str, Any], file: str) -> Assessment:
    first = {name: table.written(name).iloc[0] for name in table.names}
    first |= {name: typed(first[name]) for name in ("threshold", "horizon", "at") if name in first}
    asked = with_own_options(given, first) | {"target": "truth", "fold": None}
    options = from_file.with_names(table, from_keys(Options, asked))
    columns = {}
    for name in table.columns:
        if name in ("learner", options.group, options.by):
            columns[name] = table.text(name)
        elif name in ("truth", "prediction"):
            columns[name] = from_file.target_column(table, name)[0]
        elif name in table.names:
            columns[name] = table.column(name)[0]
    return assess_table(pd.DataFrame(columns), options, given["test_set"], file=file)


def assess_file_of_scores(path: Path, given: Mapping[str, Any]) -> Assessment:
    options = from_keys(Options, {**given, "metric": None})  # Fold scores may be of any metric.
    with under(str(path)):
        table = read_table(path, Request(read_options(given)))
        name = table.find(given["scores"], "--scores")
        said = name.removeprefix("test_")
        metric = given["metric"] or (said if known_name(said) else None)
        labels = [table.written(other) for other in table.names if other != name]
        scores = table.column(name)[0]
        return assess_scores(scores, given["folds"], metric, options, path.name, labels)


def _columns_of_a_model(names: list[str], wanted: str) -> list[str]:
    parts = [wanted] if wanted in names else wanted.split(",")
    return [find_column(names, part, "--prediction") for part in parts]


def _columns_of_predictions(given: Mapping[str, Any], names: list[str]) -> set[str]:
    """The columns that are kept of a large file of predictions."""
    if _means_our_table(given, names):
        return set(names)
    models = given["prediction"] or []
    needed = {name for model in models for name in _columns_of_a_model(names, model)}
    for flag in ("truth", *ROLES):
        needed.update(from_file.named_columns(names, given, flag))
    return needed | set(filter(may_show_dependence, names))


def _predictions(table: Table, names: list[str], truth: str, notes: list[str]) -> Given:
    """One model's columns. Percentages become fractions, unless the truth is in per cent too.

    What reading them found is added to ``notes``.
    """
    columns = []
    for name in names:
        values, read = from_file.target_column(table, name)
        unit, truths = (table.read(x, is_target=True).how.get("unit") for x in (name, truth))
        are_percentages = unit == "%" and truths != "%"
        if are_percentages and (len(names) > 1 or table.text(truth).nunique() == 2):
            values = values / 100
        columns.append(values)
        notes += read
    return Given(as_given(np.column_stack(columns)).values, names)
