"""What a study is: cases to simulate, and the steps from their rows to tables and figures.

Every path here is a name under ``results``.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from foldwise.experiments.procedure import Procedure
from foldwise.studies.datasets.learners import Member

Config = Mapping[str, Any]
# In the environment of a run in which Snakemake was told to make results again.
FORCED = "FOLDWISE_FORCED"

# What each of the rules that all studies share adds to a step's name.
_TABLE, _FIGURE = (".csv", ".md", ".tex", ".json"), (".pdf", ".png")
_ENDINGS = {
    "tabulate_errors": (".parquet",),
    "regress": (".csv",),
    "summarise": _TABLE,
    "plot": (*_TABLE, *_FIGURE),
    "draw_figure": (".csv", ".txt", ".json", *_FIGURE),
}


@dataclass(frozen=True)
class Case:
    """The first ``experiments`` of a procedure. Cases with one ``name`` see the same samples."""

    name: str
    procedure: Procedure
    experiments: int
    # A constant column in the table of rows for each.
    labels: Mapping[str, Any] = field(default_factory=dict)
    # Times an experiment whose cost the procedure cannot know. It changes no number.
    time_one: Callable[[], float] | None = None


@dataclass(frozen=True)
class Step:
    """One job of a rule. It calls ``function`` with its ``inputs`` and ``settings`` as keywords."""

    rule: str
    name: str
    function: str = ""  # as ``module:function``, so that only the job loads it
    inputs: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    # For `tabulate_errors`: the cases whose rows go into each output.
    cases: Sequence[Sequence[Case]] = ()
    # Given only where they are not the name with the rule's endings.
    files: Sequence[str] = ()
    # Results that are built along with this one, though it does not read them.
    companions: Sequence[str] = ()
    # Whether its files belong to the study's target, and so to the manifest and the report.
    is_listed: bool = True
    fits_trees: bool = False
    # As in a `Procedure`.
    own_code: Sequence[str] = ()
    own_data: Sequence[str] = ()
    # Of a data set: the learners each of whose fits is a job before this one.
    slow: Sequence[Member] = ()
    # Refuses, before any job starts, what would fail in this one. It runs only if the job will.
    check: Callable[[], None] | None = None

    @property
    def every_case(self) -> list[Case]:
        return [case for table in self.cases for case in table]

    @property
    def outputs(self) -> list[str]:
        return list(self.files or (self.name + ending for ending in _ENDINGS[self.rule]))


@dataclass(frozen=True)
class Study:
    """``name`` is the folder of its results. Several studies may share a ``target``."""

    name: str
    steps: Sequence[Step]
    target: str = ""
    description: str = ""  # of the target
    # Otherwise the default build has it only if it is among the config's ``optional_targets``.
    is_default: bool = False
    # With one, the report gives the tables and figures in its folder a section.
    heading: str = ""

    @property
    def files(self) -> list[str]:
        return [file for step in self.steps if step.is_listed for file in step.outputs]

    @property
    def cases(self) -> list[Case]:
        return [case for step in self.steps for case in step.every_case]


def tabulated(name: str, cases: Sequence[Case], **fields: Any) -> Step:
    """The step that puts the rows of these cases into one Parquet file."""
    return Step("tabulate_errors", name, cases=[cases], **fields)
