from _start import running

with running(snakemake) as job:
    exhibit = job.call()
    exhibit.save(job.outputs)
    for note in exhibit.notes:
        job.say(note)
