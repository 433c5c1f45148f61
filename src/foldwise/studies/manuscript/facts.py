"""Every number and verdict in the manuscript's prose, by the name of its macro."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from foldwise.studies.bound_paper.claims import OWN_CLAIM
from foldwise.studies.manuscript.results import Results
from foldwise.studies.sizes.candidates import fitting, nearest
from foldwise.studies.sizes.tables import MISFIT, holds_its_reading, interval_text
from foldwise.studies.tree_paper.design import CLOSEST, DESIGNS, READINGS, printed
from foldwise.studies.tree_paper.deviation import published_deviations
from foldwise.studies.tree_paper.evidence import span
from foldwise.studies.tree_paper.misses import ALONE, CHANCE, SERIES, SIGN
from foldwise.wording import listing

Facts = dict[str, str]

_PACKAGES = "snakemake", "numpy", "scipy", "numba", "pandas", "scikit-learn", "matplotlib"
_CLAIMS = {
    "Proposition 4.1": "Oracle",
    "Observation 4.2": "LeastVariance",
    "Observation 4.3": "Normal",
    "Observation 4.4": "Linear",
    "Section 5.2": "Count",
    "Section 5.3": "Steepest",
    "Section 5.4, other shapes": "Alike",
    "Section 5.4": "BestNoise",
    "Section 5.5": "Enough",
    "Bound (15)": "Printed",
    "Conditions (16) and (17)": "Conditions",
    "Estimand": "Estimand",
    OWN_CLAIM: "Valid",
}


def facts(results: Results, config: Mapping[str, Any]) -> Facts:
    parts = _agreement, _misses, _verdicts, _shapes, _sizes, _decomposition, _bound, _trust
    return _design(config) | {name: text for part in parts for name, text in part(results).items()}


def _design(config: Mapping[str, Any]) -> Facts:
    stated, deviations = printed()["paper"]["shapes"], published_deviations()
    deviation, p = deviations["implied_deviation"].median(), stated["p"]
    return {
        "Seed": str(config["seed"]),
        "Experiments": f"{config['experiments']:,}",
        "SizeExperiments": f"{config['sizes']['experiments']:,}",
        "Folds": str(config["folds"]),
        "Noise": f"{p:g}",
        "StatedSize": str(stated["n_train"]),
        "DoubledSize": str(2 * stated["n_train"]),
        "CellExperiments": str(printed()["paper"]["noise"]["experiments"]),
        "ImpliedDeviation": f"{deviation:.4f}",
        "StatedDeviation": f"{np.sqrt(2 * p * (1 - p) / stated['n_train']):.4f}",
        "DeviationSize": f"{2 * p * (1 - p) / deviation**2:.0f}",
        "Version": config["versions"]["foldwise"],
        "Python": config["versions"]["python"].rpartition(".")[0],
        "Packages": listing((f"{name} {config['versions'][name]}" for name in _PACKAGES), 100),
    }


def _agreement(results: Results) -> Facts:
    audit = results.audit["cells"]
    closest, doubled, stated = (audit[audit["reading"] == name] for name in READINGS)
    intercepts = closest[closest["table"] == 2]
    negated = (-intercepts["published"]).between(intercepts["low"], intercepts["high"])
    tables = results.summaries[results.summaries["design"].isin(DESIGNS)]
    counts = {
        "Values": len(closest),
        "AgreeFolds": closest["agrees"].sum(),
        "AgreeDoubled": doubled["agrees"].sum(),
        "AgreeStated": stated["agrees"].sum(),
        "Intercepts": len(intercepts),
        "InterceptsAgree": intercepts["agrees"].sum(),
        "InterceptsNegated": negated.sum(),
        "Settings": len(tables.drop_duplicates(["problem", "p", "n_train", "n_test"])),
    }
    return {name: str(count) for name, count in counts.items()} | {
        "FoldsIsBest": _yes(counts["AgreeFolds"] > counts["AgreeDoubled"] > counts["AgreeStated"]),
        "NegatedIsBetter": _yes(counts["InterceptsNegated"] > counts["InterceptsAgree"]),
    }


def _misses(results: Results) -> Facts:
    causes, audit = results.audit["misses"]["cause"], results.audit["cells"]
    counts = {
        "Misses": len(causes),
        "MissesExpected": round(0.05 * (audit["reading"] == CLOSEST).sum()),
        "MissesByChance": (causes == CHANCE).sum(),
        "MissesBySign": (causes == SIGN).sum(),
        "MissesBeyondChance": causes.isin([SERIES, ALONE]).sum(),
    }
    return {name: str(count) for name, count in counts.items()}


def _verdicts(results: Results) -> Facts:
    tree, bound = results.audit["claims"], results.bound["claims"]
    every = pd.concat([tree, bound]).set_index("claim")
    found: Facts = {}
    for kind, column in (("", "verdict"), ("General", "general_verdict")):
        found |= {f"{kind}Verdict{name}": every[column][claim] for claim, name in _CLAIMS.items()}
        for paper, claims in (("Tree", tree), ("Bound", bound[bound["claim"] != OWN_CLAIM])):
            found[f"{paper}Claims"] = str(len(claims))
            for name, verdict in (("Hold", "holds"), ("Partly", "partly"), ("Fail", "fails")):
                count = (claims[column] == verdict).sum()
                found[f"{kind}{paper}Claims{name}"] = str(count or "none")
    return {name: text.replace("partly", "holds in part") for name, text in found.items()}


def _shapes(results: Results) -> Facts:
    geometry, table1 = results.audit["geometry"], results.summaries.query("design == 'shapes'")
    noisy = geometry[geometry["p"] == geometry["p"].max()].set_index("shape")
    slopes = table1.pivot(index="problem", columns="reading", values="slope")
    published = results.cells.query("design == 'shapes'").groupby("problem")["slope_published"]
    printed_areas = noisy.loc[noisy["is_printed"], "slope"]
    found = {
        "HighNoise": f"{geometry['p'].max():g}",
        "OrderReverses": _yes(printed_areas.idxmin() == "rectangle"),
        "ChoosingSteepens": _yes(slopes[CLOSEST]["rectangle"] > slopes["reconciled"]["rectangle"]),
    }
    for kind, values in {
        "Slope": slopes[CLOSEST],
        "HonestSlope": slopes["reconciled"],
        "PublishedSlope": published.mean(),
        "NoisySlope": printed_areas,
        "EqualAreaSlope": noisy.loc[noisy["has_equal_area"], "slope"],
    }.items():
        found |= {f"{kind}{str(shape).capitalize()}": f"{v:.2f}" for shape, v in values.items()}
    return found


def _sizes(results: Results) -> Facts:
    sizes, checks = results.audit["sizes"].set_index("series"), results.audit["sizes_check"]
    found = {}
    for shape in ("rectangle", "circle", "triangle"):
        found[f"Size{shape.capitalize()}"] = str(sizes.loc[shape, "implied_n"])
        found[f"Range{shape.capitalize()}"] = interval_text(sizes.loc[shape])
    for shape in ("circle", "triangle"):
        found[f"Fits{shape.capitalize()}"] = fitting(results.audit["candidates"], shape)
    closest = {nearest(results.audit["candidates"], shape)[0] for shape in ("circle", "triangle")}
    found["ShapesFitPrunedTree"] = _yes(closest == {"the pruned tree at 200 + 200"})
    known, held = sizes[sizes["open_end"] != "both"], holds_its_reading(sizes)
    by_noise, by_split = (known[known["tables"] == name] for name in ("4 and 5", "6"))
    return found | {
        "SizesByNoise": f"{by_noise['implied_n'].min()} to {by_noise['implied_n'].max()}",
        "ScalesBySplit": f"{by_split['scale'].min():.1f} to {by_split['scale'].max():.1f}",
        "ScaleRectangle": f"{sizes.loc['rectangle', 'scale']:.1f}",
        "Series": str(len(held)),
        "SeriesHeld": str(held.sum()),
        "SeriesNotHeld": listing(held.index[~held], 100) or "none",
        "Misfits": listing(known.index[known["fit_p"] < MISFIT], 100) or "none",
        "Checks": str(checks["checks"].sum()),
        "ChecksCovered": str(checks["covered"].sum()),
    }


def _decomposition(results: Results) -> Facts:
    rows = results.audit["decomposition"]
    totals = rows["column"].unique()
    middle = rows[rows["column"] == totals[(len(totals) - 1) // 2]]
    found = {
        "PartsTotal": middle["column"].iloc[0],
        "PartsCells": str(len(rows)),
        "PartsGap": f"{(rows['exact_slope'] - rows['slope']).abs().max():.3f}",
        "PartsError": f"{rows['slope_mcse'].max():.3f}",
        "FoldsExcess": span(rows["fold_trees_slope"] - rows["exact_slope"]),
        "TestSlopeIsHigher": _yes((middle["test_slope"] > middle["training_slope"]).all()),
    }
    for end, row in (("First", middle.iloc[0]), ("Last", middle.iloc[-1])):
        found[f"Split{end}"] = row["row"]
        for name in ("exact_slope", "test_slope", "training_slope", "test_weight"):
            found[name.title().replace("_", "") + end] = f"{row[name]:.2f}"
    return found


def _bound(results: Results) -> Facts:
    exact = results.bound["tails"].query("method == 'exact'")
    broken = exact[exact["shown"] & exact["exceeds_printed"]]
    leader = broken.query("design == 'kfold' and learner == 'leader'").iloc[0]
    vote = broken.query("learner == 'majority'").iloc[0]
    blocks = results.bound["tradeoff"].query("learner != 'histogram'")
    found = {
        "ExactPoints": str(len(exact)),
        "ExactAbovePrinted": str(exact["exceeds_printed"].sum()),
        "LeaderFolds": str(leader["splits"]),
        "BlocksTotal": f"{blocks['n'].iloc[0]:,}",
    }
    for name, row in (("Leader", leader), ("Vote", vote)):
        found[f"{name}Points"], found[f"{name}Epsilon"] = str(row["n"]), f"{row['epsilon']:g}"
        for key, column in (("Probability", "probability"), ("Printed", "printed_not_valid")):
            found[name + key] = np.format_float_positional(row[column], 3, False, False, "-")
    for end, row in (("Small", blocks.iloc[0]), ("Large", blocks.iloc[-1])):
        found[f"Block{end}"] = str(row["n_train"])
        found[f"Width{end}"], found[f"Bias{end}"] = f"{row['width']:.2f}", f"{row['bias']:z.3f}"
    return found


def _trust(results: Results) -> Facts:
    rows = results.bound["trust"]
    misses = 100 * rows.groupby("n")["rmse_hypothesis"].mean()
    return {
        "FewRows": str(misses.index[0]),
        "ManyRows": str(misses.index[-1]),
        "MissFew": f"{misses.iloc[0]:.1f}",
        "MissMany": f"{misses.iloc[-1]:.1f}",
        "MissRatio": span(rows["rmse_hypothesis"] / rows["rmse_test_set"]),
        "Correlation": f"{rows['correlation'].max():.2f}",
        "CorrelationIsWeak": _yes(rows["correlation"].max() < 0.7),
    }


def _yes(is_true: object) -> str:
    return "yes" if is_true else "no"
