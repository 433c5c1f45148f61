import pandas as pd

from foldwise.paper.audit import agreement, audit_cells
from foldwise.paper.claims import judge_claims
from foldwise.paper.deviation import deviation_finding, published_deviations
from foldwise.paper.errata import list_errata
from foldwise.paper.tables import load_cells
from foldwise.pipeline.job import Job
from foldwise.storage.tables import load_table, save_table


def main(job: Job) -> None:
    audit = audit_cells(load_cells(*job.inputs["cells"]))
    summaries = pd.concat(map(load_table, job.inputs["summaries"]), ignore_index=True)
    tables = {
        "cells": (audit, ""),
        "agreement": (agreement(audit), "Published values inside their 95% bands."),
        "claims": (judge_claims(summaries), "The claims of section 4, tested in every setting."),
        "errata": (list_errata(audit, summaries), "Slips in the tree paper."),
        "deviation": (published_deviations(), deviation_finding()),
    }
    for name, (table, caption) in tables.items():
        save_table(table, *job.outputs[name], caption=caption)
