"""The made-up data behind the stored files, and what is read from each stored object."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

FILES = Path(__file__).parent / "files"


def plants(rows):
    """Numbers, categories, gaps and text labels, by arithmetic that no library version alters."""
    at = np.arange(rows)
    height, soil = (at * 37 % 101) / 10, np.array(["clay", "sand", "löss", "peat"])[at * 7 % 11 % 4]
    kind = np.where(height > 6, "oak", np.where(np.isin(soil, ["clay", "peat"]), "fern", "moss"))
    return pd.DataFrame(
        {
            "no": at,
            "plot": at // 2,
            "height": np.where(at % 9 == 4, np.nan, height),
            "soil": pd.Categorical(np.where(at % 13 == 5, None, soil)),
            "shaded": at % 3 == 0,
            "kind": np.where(at % 10 == 7, "fern", kind),
        }
    )


def save_plants(folder):
    plants(60).to_csv(folder / "plants.csv", index=False, na_rep="NA")
    plants(60).to_excel(folder / "plants.xlsx", sheet_name="plants", index=False)


def save_visits(path):
    """With dates, times of day, a unit, decimal commas, a code for gaps and a rare spelling."""
    lines = ["day;seen;dose;ward;well"]
    for at in range(60):
        day, seen = f"{at * 11 % 28 + 1}/{at % 12 + 1}/21", f"2024-03-01 {at * 7 % 24:02}:{at:02}"
        dose = "-9" if at % 13 == 0 else f"{at * 37 % 59},5 mg"
        ward = "EAST" if at == 4 else ("East", "West")[at * 5 % 7 % 2]
        lines.append(f"{day};{seen};{dose};{ward};{'yes' if at * at % 11 % 2 else 'no'}")
    path.write_text("\n".join(lines) + "\n")


def features(table):
    return table[["height", "soil", "shaded"]]


def tree_values(tree):
    new = features(plants(150).tail(30))
    tables = ("pruning_table_", "cv_curve_", "frontier_")
    return {
        "params": tree.get_params() | {"cv": repr(tree.cv)},
        "classes": tree.classes_.tolist(),
        "features": [tree.n_features_in_, *tree.feature_names_in_],
        "chosen": [tree.alpha_, tree.cv_error_, tree.n_leaves_],
        "predictions": tree.predict(new).tolist(),
        "probabilities": tree.predict_proba(new).tolist(),
        "importances": tree.feature_importances_.tolist(),
        "rules": tree.rules(),
        "rules of two leaves": tree.prune(leaves=2).rules(),
        "rules of the full tree": tree.prune(alpha=0).rules(),
        **{name: getattr(tree, name).to_dict("list") for name in tables},
    }


def design_values(designs):
    rows = np.zeros((6, 1))
    return {
        repr(design): [[train.tolist(), test.tolist()] for train, test in design.split(rows)]
        for design in designs
    }


def assessment_values(result):
    return {
        "error": result.error,
        "interval": result.interval,
        "warnings": result.warnings,
        "to_dict": result.to_dict(),
    }


def result_values(result):
    values = assessment_values(result)
    values["metrics"] = {
        name: {key: getattr(one, key) for key in ("estimate", "interval", "baseline")}
        for name, one in result.metrics.items()
    }
    if hasattr(result, "winner"):
        values |= {"winner": result.winner, "tied": result.tied, "optimism": result.optimism}
        values["table"] = result.table.to_dict("index")
    return values


def key_paths(value, prefix=""):
    """Every key of nested blocks and lists, such as ``paper.shapes.p``."""
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, prefix)}
    if not isinstance(value, dict):
        return set()
    inner = (key_paths(item, f"{prefix}{key}.") for key, item in value.items())
    return {f"{prefix}{key}" for key in value}.union(*inner)


def plain(values):
    """As JSON holds them, to ten digits, with NaN and infinity as words so that they compare."""
    return json.loads(
        json.dumps(values), parse_float=lambda x: float(f"{float(x):.10g}"), parse_constant=str
    )
