"""One fit of a slow learner. A shell starts it, since the job's environment may have no Python."""

from _start import running

import sys
from pathlib import Path

from foldwise.build.job import from_words

try:
    from foldwise.studies.datasets.fits import Fits
except ModuleNotFoundError as error:
    sys.exit(f"foldwise: the learner's conda environment lacks {error.name}. Add foldwise to it.")

given = from_words(*sys.argv[1:])
with running(given) as job:
    shelf, (done,) = Path(job.plan["shelf"]), job.outputs
    fits = Fits(job.settings, shelf.parent, job.plan["software"], job.threads)
    fits.fit_one(job.plan["splits"][done.name], shelf, job.used, Path(given.log[0]))
    done.touch()
