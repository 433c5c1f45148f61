from _start import running

from foldwise.studies.report.findings import findings

with running(snakemake) as job:
    files = (job.inputs[name] for name in ("manifest", "artifacts", "cells"))
    for text, path in zip(findings(*files, **job.settings), job.outputs, strict=True):
        path.write_text(text, encoding="utf-8")
