"""Coverage and width over the simulated data sets, each with its Monte Carlo error."""

import pandas as pd

from foldwise.intervals.table import METHODS

_KEYS = ["learner", "problem", "n", "method"]
# These cover a mean over training sets, which the data sets of a setting estimate together.
_COVER_A_MEAN = ("corrected_t", "conservative_z", "guaranteed_blocks")


def summarise(trials: pd.DataFrame) -> pd.DataFrame:
    """``coverage`` is of the fitted model's risk, and ``own_coverage`` of the method's target."""
    mean_risk = trials.groupby(_KEYS)["own_risk"].transform("mean")
    own = trials["own_risk"].mask(trials["method"].isin(_COVER_A_MEAN), mean_risk)
    measures = trials[_KEYS].assign(
        coverage=trials["risk"].between(trials["low"], trials["high"]),
        own_coverage=own.between(trials["low"], trials["high"]),
        width=trials["high"] - trials["low"],
        bias=trials["estimate"] - trials["risk"],
    )
    groups = measures.groupby(_KEYS, sort=False)
    means, errors = groups.mean(), groups.sem()
    table = groups.size().to_frame("data_sets")
    for name in means:
        table[name], table[f"{name}_mcse"] = means[name], errors[name]
    table = table.reset_index()
    order = {learner: at for at, learner in enumerate(table["learner"].unique())}
    return table.sort_values("learner", key=lambda names: names.map(order), kind="stable")


def readable(summary: pd.DataFrame) -> pd.DataFrame:
    """A row for each learner and setting, and a column for each method."""
    rows: dict[tuple[str, str, int], dict[str, str]] = {}
    for one in summary.itertuples():
        rows.setdefault((one.learner, one.problem, one.n), {})[METHODS[one.method].title] = (
            f"{100 * one.own_coverage:.1f} ± {100 * one.own_coverage_mcse:.1f} ({one.width:.3f})"
        )
    table = pd.DataFrame.from_dict(rows, orient="index")
    table = table[[one.title for one in METHODS.values() if one.title in table]]
    return table.rename_axis(["Learner", "Shape", "N"]).reset_index()


def caption(summary: pd.DataFrame, p: float, level: float) -> str:
    headline = summary.drop_duplicates(["learner", "problem", "n"])  # It comes first.
    least = headline.loc[headline["coverage"].idxmin()]
    return (
        f"How often each nominal {100 * level:g}% interval covers the exact risk that it is meant "
        f"to cover: per cent ± Monte Carlo error (mean width), over {least.data_sets:,} data sets "
        f"a setting, with label noise {p:g}. The headline interval covers least for "
        f"{least.learner} on the {least.problem} at N = {least.n}: {100 * least.coverage:.1f} ± "
        f"{100 * least.coverage_mcse:.1f}%."
    )
