from _start import running

from foldwise.build.tidy import tidy
from foldwise.wording import count

with running(snakemake) as job:
    removed = tidy(job.results, job.plan["wanted"])
    for path in removed:
        job.say(f"Removed {path}")
    job.say(
        f"Removed {count(len(removed), 'working file')}, {sum(removed.values()) / 1e6:,.0f} MB."
    )
