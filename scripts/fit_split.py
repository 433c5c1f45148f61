"""One fit of a slow learner. A shell starts it, since the job's environment may have no Python."""

from _start import running

import json
import sys
from pathlib import Path
from types import SimpleNamespace

try:
    from foldwise.studies.datasets.fits import Fits
except ModuleNotFoundError as error:
    sys.exit(f"foldwise: the learner's conda environment lacks {error.name}. Add foldwise to it.")

rule, output, log, threads = sys.argv[1:]
plan, number = json.loads(Path(output).with_name("plan.json").read_bytes()), Path(output).name
# As Snakemake would give it to a script.
given = SimpleNamespace(
    rule=rule,
    params=SimpleNamespace(job=plan),
    wildcards={"split": f"{number} of {len(plan['splits'])}"},
    input={},
    output=[output],
    log=[log],
    threads=int(threads),
)
with running(given) as job:
    shelf = Path(plan["shelf"])
    fits = Fits(job.settings, shelf.parent, plan["software"], job.threads)
    fits.fit_one(plan["splits"][number], shelf, job.used, Path(log))
    job.outputs[0].touch()
