"""The jobs of the coverage study."""

from collections.abc import Mapping
from typing import Any

TRIALS = "results/coverage/trials/{shape}_n{n}/{first}-{stop}.csv"
# About half a minute of work.
_BATCH = 250


def trial_files(config: Mapping[str, Any]) -> list[str]:
    study = config["coverage"]
    return [
        TRIALS.format(shape=shape, n=n, first=first, stop=min(first + _BATCH, study["data_sets"]))
        for shape in study["problems"]
        for n in study["sizes"]
        for first in range(0, study["data_sets"], _BATCH)
    ]


def trial_settings(config: Mapping[str, Any], wildcards: Any) -> dict[str, Any]:
    counts = {name: int(wildcards[name]) for name in ("n", "first", "stop")}
    return {
        "shape": wildcards["shape"],
        "seed": config["seed"],
        **counts,
        **noise_and_level(config),
    }


def noise_and_level(config: Mapping[str, Any]) -> dict[str, Any]:
    return {key: config["coverage"][key] for key in ("p", "level")}
