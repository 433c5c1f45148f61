"""Whole experiments (draw, fit with 10-fold CV, prune, test) on one core, beside two peers."""

from typing import Any

import foldwise
from benchmarks.common import medians, print_table, rpart_seconds, scikit_learn_experiment, seconds


def simulated(points: int, experiments: int) -> float:
    """Seconds for each experiment."""
    sizes: dict[str, Any] = {"n_train": points, "n_test": points, "experiments": experiments}
    return seconds(lambda: foldwise.simulate("rectangle", p=0.1, seed=0, **sizes)) / experiments


def main() -> None:
    simulated(200, 10)
    time = medians(
        5,
        ours=lambda: simulated(200, 10_000),
        rpart=lambda: rpart_seconds("experiment", 400),
        grid=scikit_learn_experiment,
        larger=lambda: simulated(2000, 1000),
    )
    rpart, grid, larger = (time[name] / time["ours"] for name in ("rpart", "grid", "larger"))
    shown = {name: f"{1000 * value:.3g} ms" for name, value in time.items()}
    print_table(
        [
            ("`simulate`, 200 + 200", shown["ours"], "1×"),
            ("rpart", shown["rpart"], f"{rpart:.0f}×"),
            ("`GridSearchCV`", shown["grid"], f"{grid:,.0f}×"),
            ("`simulate`, 2,000 + 2,000", shown["larger"], f"{larger:.1f}×"),
        ]
    )


if __name__ == "__main__":
    main()
