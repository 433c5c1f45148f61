"""How `foldwise tree` is asked to grow and prune."""

from dataclasses import dataclass

from foldwise.checks import count
from foldwise.errors import InputError
from foldwise.options import Options
from foldwise.wording import listing

OF_CLASSES = ("gini", "entropy")
CRITERIA = (*OF_CLASSES, "squared_error", "poisson")


@dataclass(frozen=True)
class TreeSettings:
    leaves: int | None = None
    rule: str = "min"
    criterion: str | None = None
    min_split: int = 2
    min_leaf: int = 1
    max_depth: int | None = None
    surrogates: bool = False
    priors: str | None = None
    exposure: str | None = None

    def __post_init__(self) -> None:
        count(self.min_split, "--min-split", 2)
        count(self.min_leaf, "--min-leaf")
        for flag, limit in (("--leaves", self.leaves), ("--max-depth", self.max_depth)):
            if limit is not None:
                count(limit, flag)
        if self.exposure is not None and self.criterion not in (None, "poisson"):
            raise InputError("--exposure is for a tree of counts. Leave out --criterion.")

    def implies_classes(self, options: Options) -> bool | None:
        """Whether the flags are for a target of classes, if they show it."""
        flags = {"--priors": self.priors, "--cost": options.cost}
        for_classes = [flag for flag, value in flags.items() if value is not None]
        for_numbers = [] if self.exposure is None else ["--exposure"]
        if self.criterion is not None:
            side = for_classes if self.criterion in OF_CLASSES else for_numbers
            side.append(f"--criterion {self.criterion}")
        if options.task is not None:
            side = for_classes if options.task == "classification" else for_numbers
            side.append(f"--task {options.task}")
        if options.positive is not None and options.follow_up is None:
            for_classes.append("--positive")
        for_times = [] if options.follow_up is None else ["--follow-up"]
        at_odds = [side[0] for side in (for_classes, for_numbers, for_times) if side][:2]
        if len(at_odds) == 2:
            raise InputError(f"{listing(at_odds)} are for different kinds of target. Drop one.")
        return bool(for_classes) if for_classes or for_numbers else None
