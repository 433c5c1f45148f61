# Users' studies. The two shipped answers are studies too, and share these rules.

from foldwise.pipeline.studies import ESTIMATES, POINTS, STUDY_FIGURES, StudyPlan, study_files

STUDIES = StudyPlan(CONFIG, check=workflow.is_main_process)
RUNS.update(STUDIES.runs())
STUDY_TARGETS = [path for study in STUDIES.own for path in STUDIES.targets(study)]


rule summarise_study:
    input:
        experiments=STUDIES.experiments,
    output:
        estimates=ESTIMATES,
        points=POINTS,
        experiments="results/{study}/experiments.parquet",
    log:
        "results/logs/summarise_study/{study}.log",
    wildcard_constraints:
        study=STUDIES.pattern("learners", "allocation"),
    conda:
        ENVIRONMENT
    params:
        **job("summarise_study", STUDIES.settings),
    shell:
        LAUNCH


rule present_study:
    """One job, so that asking for regressions.csv also puts the plots beside it."""
    input:
        estimates=ESTIMATES,
        points=POINTS,
        experiments="results/{study}/experiments.parquet",
    output:
        tables=study_files("{study}", (*STUDY_FIGURES, "differences"), TABLE),
        figures=study_files("{study}", STUDY_FIGURES, FIGURE),
    log:
        "results/logs/present_study/{study}.log",
    wildcard_constraints:
        study=STUDIES.pattern("learners"),
    conda:
        ENVIRONMENT
    params:
        **job("present_study"),
    shell:
        LAUNCH
