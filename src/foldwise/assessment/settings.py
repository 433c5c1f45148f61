"""How thorough an assessment is."""

from dataclasses import dataclass

from foldwise import checks


@dataclass(frozen=True)
class Settings:
    """``details`` adds what only the page shows: the learning curve and the fitted tree."""

    level: float = 0.95
    quick: bool = False
    seed: int = 0
    n_jobs: int = -1
    details: bool = False

    def __post_init__(self) -> None:
        checks.between(self.level, "The level", 0, 1)
        checks.count(self.seed, "The seed", 0)
        if self.n_jobs != -1:
            checks.count(self.n_jobs, "The number of jobs (or -1 for all cores)")
