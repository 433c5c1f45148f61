import pandas as pd

from foldwise.studies.coverage.plan import seeded_case


def procedure_of(kind, case, seed=1):
    return seeded_case(kind, case, {"seed": seed, "level": 0.95, "data_sets": 1}).procedure


def trials(kind, case, experiments, seed=1):
    """The rows of some experiments of a setting of the coverage study, with its labels."""
    procedure = procedure_of(kind, case, seed)
    return pd.DataFrame(procedure.fit(procedure.draw(experiments))).assign(**case._asdict())
