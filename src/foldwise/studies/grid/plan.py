"""Users' studies, and the steps that the shipped answers share with them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from foldwise.entries import existing_paths, under
from foldwise.errors import InputError
from foldwise.experiments.procedure import Procedure
from foldwise.studies.grid.comparison import Comparison, read_comparison, with_oracle
from foldwise.studies.grid.design import GridPoint, read_study
from foldwise.studies.grid.preflight import preflight, preflight_comparison
from foldwise.studies.grid.table_layout import KEYS, longest_runs
from foldwise.studies.grid.timing import Stopwatch
from foldwise.studies.study import Case, Config, Step, Study, tabulated

_HOME = "foldwise.studies.grid"


def studies(config: Config) -> Iterator[Study]:
    target = Study("studies", [], "studies", "Your studies.", is_default=True)
    yield target
    inherited = {"folds": config["folds"], "experiments": max(3, config["experiments"])}
    for name, entry in config["studies"].items():
        folder, key, steps = f"studies/{name}", f"studies.{name}", []
        points = read_study(key, inherited | entry)
        with under(key):
            inputs = existing_paths(entry, "inputs")
        regressed = with_oracle(key, points)
        if len(regressed) < len(points) or entry.keys() & {"estimator", "metric", "cost"}:
            comparison = read_comparison(key, entry, points, config["seed"])
            steps += comparison_steps(folder, comparison, inputs)
        if regressed:
            steps += regression_steps(folder, regressed, config["seed"], inputs)
            steps += law_steps(folder, regressed)
        yield replace(target, name=folder, steps=steps)


def estimates_file(folder: str) -> str:
    """Every estimate of each setting that `regression_steps` regresses."""
    return f"estimates/{folder}/settings.csv"


def regression_steps(
    folder: str, points: Sequence[GridPoint], seed: int, inputs: Sequence[str] = ()
) -> list[Step]:
    """The tree paper's experiment at each point, and its regression of D1 on D2."""
    key, stopwatch = folder.replace("/", "."), Stopwatch()
    if len(with_oracle(key, points)) < len(points):
        raise InputError(f"{key}.problem: give only problems that have an oracle.")
    cases = []
    for point in points:
        procedure = point.setting.procedure(point.learner, point.folds, seed)
        timer = None if point.learner.is_tree else partial(stopwatch.regression, point, seed)
        cases.append(_case(point, procedure, _described(point), inputs, timer))
    rows = tabulated(
        f"{folder}/experiments",
        _longest(cases),
        function=f"{_HOME}.table_layout:completed",
        check=partial(preflight, key, points, seed),
    )
    estimates = Step(
        "regress",
        estimates_file(folder).removesuffix(".csv"),
        f"{_HOME}.estimates:regress",
        {"experiments": rows.outputs[0]},
        {"cases": list(map(_described, points))},
        is_listed=False,
    )
    return [rows, estimates]


def law_steps(folder: str, points: Sequence[GridPoint]) -> list[Step]:
    """The tables and figures of those regressions."""

    def step(rule: str, name: str, **fields: Any) -> Step:
        fields.setdefault("inputs", estimates)
        return Step(rule, f"{folder}/{name}", f"{_HOME}.regression_exhibits:{name}", **fields)

    estimates = {"estimates": estimates_file(folder)}
    with_rows = estimates | {"experiments": f"{folder}/experiments.parquet"}
    others = [
        step("plot", "formula"),
        step("plot", "scatter", inputs=with_rows, settings={"cases": [*map(_described, points)]}),
        step("summarise", "differences", is_listed=len({p.learner_label for p in points}) > 1),
    ]
    beside = [other.outputs[0] for other in others if other.is_listed]
    return [step("plot", "regressions", companions=beside), *others]


def comparison_steps(folder: str, comparison: Comparison, inputs: Sequence[str] = ()) -> list[Step]:
    """Each estimator's estimates at each point, and how far they fall from the truth."""
    cases, stopwatch = [], Stopwatch()
    for point in comparison.points:
        is_known = point.learner.is_batched and not comparison.has_own_estimators
        timer = None if is_known else partial(stopwatch.comparison, comparison, point)
        procedure = comparison.procedure(point)
        cases.append(_case(point, procedure, comparison.keys(point), inputs, timer))
    labels = {"estimators": list(comparison.estimators)}
    rows = tabulated(
        f"{folder}/estimates",
        _longest(cases),
        function=f"{_HOME}.table_layout:labelled",
        settings=labels,
        check=partial(preflight_comparison, folder.replace("/", "."), comparison),
    )
    estimates = {"estimates": rows.outputs[0]}
    settings = labels | {
        "cases": [comparison.keys(point) for point in comparison.points],
        "metrics": len(comparison.shared["metrics"]) or 1,
    }
    exhibits = f"{_HOME}.accuracy_exhibits"
    pairs = Step("summarise", f"{folder}/pairs", f"{exhibits}:pairs_exhibit", estimates, settings)
    has_pairs = len(comparison.estimators) > 1
    accuracy = Step(
        "plot",
        f"{folder}/estimators",
        f"{exhibits}:accuracy_exhibit",
        estimates,
        settings | {"level": comparison.shared["level"]},
        companions=pairs.outputs if has_pairs else [],
    )
    return [accuracy, replace(pairs, is_listed=has_pairs), rows]


def _case(
    point: GridPoint, procedure: Procedure, keys: Config, inputs: Sequence[str], timer: Any
) -> Case:
    procedure = replace(procedure, own_data=(*procedure.own_data, *inputs))
    # A key that does not apply is NaN, so that its column has one type.
    labels = {key: float("nan") if keys[key] is None else keys[key] for key in KEYS[:-1]}
    return Case(point.setting.name, procedure, point.experiments, labels, timer)


def _longest(cases: Sequence[Case]) -> list[Case]:
    described = [{**case.labels, "experiments": case.experiments, "case": case} for case in cases]
    return [run["case"] for run in longest_runs(described)]


def _described(point: GridPoint) -> dict[str, Any]:
    setting = point.setting
    return {
        "problem": point.problem_label,
        "p": setting.p,
        "n_train": setting.n_train,
        "n_test": setting.n_test,
        "learner": point.learner_label,
        "folds": point.folds,
        "experiments": point.experiments,
        "flips_labels": not setting.spec.is_file and setting.spec.name != "gaussians",
    }
