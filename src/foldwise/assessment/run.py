"""Assess learners on checked data: run the plan, then gather intervals and details."""

import sys
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import combinations
from typing import Any

import numpy as np
from tqdm import tqdm

from foldwise.assessment.data import Data
from foldwise.assessment.fitting import FitError, fit, fit_all
from foldwise.assessment.intervals import Loss, Losses, nested_cv
from foldwise.assessment.learners import Learner
from foldwise.assessment.methods import all_intervals, describe
from foldwise.assessment.plan import Plan
from foldwise.assessment.result import Assessment
from foldwise.assessment.settings import Settings
from foldwise.assessment.wording import count


def run(learners: list[Learner], data: Data, settings: Settings) -> Assessment:
    """Every learner meets the same splits, so their differences are paired."""
    plan = Plan(data.unit, int(settings.seed), settings.quick)
    curve = plan.curve_training() if settings.details else []
    for learner in learners[1:]:  # Fail now, not after all the work of the first.
        list(fit_all(learner, data, plan.training["inner"][:1], 1))
    fits = sum(map(len, [*plan.training.values(), *curve]))
    records, kept, notes = [], {}, list(data.warnings)
    with _progress(fits * len(learners), settings.quick) as bar:
        for learner in learners:
            fitter = _Fitter(learner, data, settings.n_jobs, bar)
            kept[learner.name] = losses = fitter.main_losses(plan)
            records.append(_findings(learner, data, plan, losses, settings.level))
            if settings.details:
                records[-1] |= _details(fitter, plan, losses, curve)
            notes += fitter.notes()
    sizes = np.bincount(data.target).tolist() if data.labels else []
    facts = {
        **records[0],
        "level": float(settings.level),
        "loss": _loss(data),
        **data.source,
        "rows": len(data.unit),
        "groups": plan.units if plan.units < len(data.unit) and data.unit_name == "group" else None,
        "classes": dict(zip(map(str, data.labels or []), sizes, strict=True)),
        "features": data.features,
        "dropped": data.dropped,
        "baseline": _baseline(data),
        "repeats": plan.repeats,
        "quick": bool(settings.quick),
        "seed": plan.seed,
        "other_learners": records[1:],
        "comparisons": _comparisons(plan, kept, settings.level, _loss(data)),
    }
    return Assessment(facts["error"], facts["interval"], notes, facts)


def _progress(total: int, quick: bool) -> tqdm:
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    title = "Fitting" if quick else "Fitting (quick mode does fewer)"
    return tqdm(total=total, desc=title, unit="fit", delay=1, leave=False, disable=not watched)


class _Fitter:
    """Runs one learner's fits, ticking the bar and counting its warnings."""

    def __init__(self, learner: Learner, data: Data, n_jobs: int, bar: tqdm) -> None:
        self.learner, self.data = learner, data
        self._inputs = replace(data, X=learner.fastest_form(data.X))
        self._n_jobs, self._bar = n_jobs, bar
        self._heard: Counter[str] = Counter()

    def losses(self, training: np.ndarray) -> np.ndarray:
        losses = np.empty(training.shape)
        for at, (row, heard) in enumerate(
            fit_all(self.learner, self._inputs, training, self._n_jobs)
        ):
            losses[at] = row
            self._heard.update(sorted(heard))
            self._bar.update()
        return losses

    def main_losses(self, plan: Plan) -> Losses:
        masks = {kind: plan.training[kind] for kind in ("outer", "inner", "holdout")}
        ends = np.cumsum([len(part) for part in masks.values()])
        parts = np.split(self.losses(np.vstack(list(masks.values()))), ends[:-1])
        losses = dict(zip(masks, parts, strict=True))
        if self.data.labels:
            with suppress(FitError):  # The blocks may be too small; the result then says so.
                losses["block"] = self.losses(plan.training["block"])
        return losses

    def notes(self) -> list[str]:
        return [
            f"{self.learner.name} warned in {count(times, 'fit')}: {message.rstrip('.:')}."
            for message, times in self._heard.most_common(3)
        ]


def _loss(data: Data) -> Loss:
    return "zero-one" if data.labels else "squared"


def _baseline(data: Data) -> float:
    """The error of always predicting the commonest class, or the mean."""
    if data.labels:
        return float(1 - np.bincount(data.target).max() / len(data.target))
    return float(data.target.var())


def _findings(
    learner: Learner, data: Data, plan: Plan, losses: Losses, level: float
) -> dict[str, Any]:
    found = all_intervals(plan, losses, level, _loss(data))
    methods = describe(plan, found, _baseline(data), _loss(data), data.unit_name)
    by_row = np.nanmean(losses["outer"], axis=0)
    return {
        "learner": learner.name,
        "error": found["nested_cv"].estimate,
        "interval": found["nested_cv"][1:],
        "cv_error": float(by_row.mean()),
        "methods": {key: asdict(method) for key, method in methods.items()},
        "class_errors": {
            str(label): float(by_row[data.target == code].mean())
            for code, label in enumerate(data.labels or [])
        },
    }


def _details(
    fitter: _Fitter, plan: Plan, losses: Losses, curve: list[np.ndarray]
) -> dict[str, Any]:
    points = []
    for masks in curve:
        with suppress(FitError):  # The curve starts at the first size that the learner can fit.
            points.append(fitter.losses(masks))
    points += [losses[kind] for kind in ("inner", "outer", "holdout")]
    details: dict[str, Any] = {
        "learning_curve": [
            {
                "rows": float(np.isnan(point).sum(axis=1).mean()),
                "error": float(np.nanmean(point)),
                "splits": len(point),
            }
            for point in points
        ],
        "tree": None,
    }
    if fitter.learner.is_tree:
        with warnings.catch_warnings(action="ignore"):
            tree = fit(fitter.learner, fitter.data, np.arange(len(plan.unit)))
        details["tree"] = {
            "rules": tree.rules(),
            "leaves": int(tree.n_leaves_),
            "alpha": float(tree.alpha_),
            "least_cv_error": float(tree.cv_curve_["cv_error"].min()),
            "cv_curve": tree.cv_curve_.drop(columns="alpha_to").to_dict("list"),
        }
    return details


def _comparisons(
    plan: Plan, kept: dict[str, Losses], level: float, loss: Loss
) -> list[dict[str, Any]]:
    comparisons = []
    paired: Loss = "zero-one difference" if loss == "zero-one" else "squared difference"
    for first, second in combinations(kept, 2):
        gaps = {kind: kept[first][kind] - kept[second][kind] for kind in ("outer", "inner")}
        gap, *interval = nested_cv(plan, gaps, level, paired)
        comparisons.append({"learners": [first, second], "difference": gap, "interval": interval})
    return comparisons
