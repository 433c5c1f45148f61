from _start import running

import json

from foldwise.assessment.held_out import save_table
from foldwise.studies.datasets.fits import Fits

with running(snakemake) as job:
    folder = job.results.fits(snakemake.wildcards.name)
    fits = Fits(job.settings, folder, job.plan["software"], job.threads)
    result, job.inherited = fits.assess(job.used)
    job.outputs[0].write_text(json.dumps(result.to_dict(), indent=2) + "\n", encoding="utf-8")
    if job.settings.get("predictions"):
        save_table(result.predictions, job.outputs[1])
