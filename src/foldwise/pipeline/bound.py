"""The settings of each job of the bound paper's studies."""

from typing import Any

# Each study has a block of its own under `bound`, and uses these shared keys too.
BOUND_STUDIES = {
    "risks": ("shape", "majority", "histogram"),
    "tails": ("shape",),
    "consistency": ("shape",),
    "tradeoff": ("shape", "histogram"),
    "estimands": (),
}


def bound_table_settings(config: dict[str, Any], study: str) -> dict[str, Any]:
    block = config["bound"]
    shared = {key: block[key] for key in ("p", *BOUND_STUDIES[study])}
    return (
        {"study": study, "seed": config["seed"], "folds": config["folds"]} | shared | block[study]
    )


def bound_fit_settings(config: dict[str, Any], study: str) -> dict[str, Any]:
    """A new ε needs no new fits."""
    return {
        key: value
        for key, value in bound_table_settings(config, study).items()
        if key != "epsilons"
    }
