"""A sample for each applied setting, followed by the new rows that its answer is for."""

from dataclasses import replace

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.experiments.trial import as_data
from foldwise.problems.population import Rows
from foldwise.problems.standard import in_time
from foldwise.seeds import generator
from foldwise.splits.dependence import Dependence, NewUnits, SameUnits, Times
from foldwise.studies.coverage.censored import draw_followed
from foldwise.studies.coverage.design import Applied
from foldwise.studies.coverage.metrics import draw_rows

_NEW_ROWS, _FEATURES, _COHORT = 6000, 4, 5


def draw_data(case: Applied, seed: int) -> Dataset:
    rng, n, has_classes = generator(seed, "applied"), case.n, "regression" not in case.problem
    if case.role in ("sites", "panel", "horizon"):
        draw = {"sites": _sites, "panel": _panel, "horizon": _horizon}[case.role]
        rows, dependence = draw(int(case.problem.split()[0]), case, rng)
        data = as_data(rows, n, case.problem.endswith("classes"))
        return replace(data, dependence=dependence)
    if case.role == "censoring":
        return draw_followed(case.problem, n, rng)
    if case.role == "weights":
        return _sampled_by_outcome(case, has_classes, seed, rng)
    rows = draw_rows(case.problem, n, seed)
    if case.role == "further metrics" and not has_classes:  # The MAPE needs a positive target.
        rows = rows._replace(y=np.exp(rows.y / 6))
    return as_data(rows, n, has_classes, case.problem.startswith("AR"))


def subgroups_of(x: np.ndarray) -> pd.Categorical:
    """About 60, 30 and 10% of the rows, by a feature that matters."""
    return pd.Categorical.from_codes(np.digitize(x[:, 0], [0.25, 1.28]), ["60%", "30%", "10%"])


def _sampled_by_outcome(
    case: Applied, has_classes: bool, seed: int, rng: np.random.Generator
) -> Dataset:
    """As in a case-cohort study, a row with a high outcome is six times as likely to be drawn."""
    x, y, _ = draw_rows(case.problem, cohort := _COHORT * case.n, seed)
    chance = np.where(y[:cohort] > (0 if has_classes else 1.5), 1, 1 / 6)
    drawn = np.flatnonzero(rng.random(cohort) < chance)[: case.n]
    rows = np.append(drawn, np.arange(cohort, min(len(y), cohort + 2 * _NEW_ROWS)))
    return replace(as_data(Rows(x[rows], y[rows]), case.n, has_classes), weights=1 / chance[drawn])


def _signal(x: np.ndarray) -> np.ndarray:
    return x[:, 0] - 0.7 * x[:, 1] + 0.8 * np.sign(x[:, 2])


def _sites(sites: int, case: Applied, rng: np.random.Generator) -> tuple[Rows, Dependence]:
    """Sites differ in their features, level and noise. The first new rows make one new site."""
    size = case.n // sites
    site = np.append(np.arange(case.n + size) // size, sites + 1 + np.arange(_NEW_ROWS))
    effects = 0.5 * rng.normal(size=(site.max() + 1, _FEATURES + 2))[site]
    x = rng.normal(size=(len(site), _FEATURES)) + effects[:, 2:]
    y = _signal(x) + effects[:, 0] + np.exp(effects[:, 1] / 2) * rng.normal(size=len(site))
    rows = Rows(x, 1 * (y > 0) if case.problem.endswith("classes") else y)
    return rows, Dependence(site[: case.n])


def _panel(waves: int, case: Applied, rng: np.random.Generator) -> tuple[Rows, Dependence]:
    """Each unit has its own level, which two fixed features betray; each wave has a shock."""
    units, are_new = case.n // waves, "new" in case.problem
    later = np.arange(_NEW_ROWS)
    unit = np.append(np.arange(case.n) % units, units + later if are_new else later % units)
    wave = np.append(np.arange(case.n) // units, waves + later)
    of_unit = rng.normal(size=(unit.max() + 1, 3))[unit]
    x = np.column_stack([rng.normal(size=(len(unit), 3)), of_unit[:, 1:]])
    shocks = np.append(in_time(rng.normal(size=(waves, 1)), 0.3), rng.normal(size=_NEW_ROWS))
    y = _signal(x) + of_unit[:, 0] + 0.4 * shocks[wave] + rng.normal(size=len(unit))
    kind = NewUnits if are_new else SameUnits
    return Rows(x, y), kind(wave[: case.n], groups=Dependence(unit[: case.n]))


def _horizon(steps: int, case: Applied, rng: np.random.Generator) -> tuple[Rows, Dependence]:
    """The target sums the next shocks, so it overlaps its neighbours', and features move slowly."""
    x = rng.normal(size=(case.n + _NEW_ROWS, _FEATURES))
    x[: case.n] = in_time(x[: case.n], 1 - 1 / steps)
    ahead = np.convolve(rng.normal(size=case.n + steps - 1), np.ones(steps), "valid")
    noise = np.append(ahead / np.sqrt(steps), rng.normal(size=_NEW_ROWS))
    return Rows(x, _signal(x) / 2 + noise), Times(np.arange(case.n), steps)
