from _start import running

import json

from foldwise.assessment.files import assess_file
from foldwise.assessment.held_out import save_table
from foldwise.entries import user_path

with running(snakemake) as job:
    options = job.settings | {"n_jobs": job.threads, "details": True, "interface": "config"}
    result = assess_file(user_path(options["file"]), options)
    job.outputs[0].write_text(json.dumps(result.to_dict(), indent=2) + "\n", encoding="utf-8")
    if options.get("predictions"):
        save_table(result.predictions, job.outputs[1])
