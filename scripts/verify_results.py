from foldwise.errors import InputError
from foldwise.pipeline.job import Job
from foldwise.storage.reference import differences

_MOST_SHOWN = 5


def main(job: Job) -> None:
    pairs = list(zip(job.inputs["rebuilt"], job.inputs["reference"], strict=True))
    if not pairs:
        raise InputError("results/reference holds no table. Restore it: git restore results")
    found = [line for pair in pairs for line in differences(*pair)]
    print(*found, sep="\n")
    if found:
        shown = "\n  ".join(found[:_MOST_SHOWN])
        raise InputError(
            f"{len(found)} differences from results/reference, which was built with the default "
            f"config and the pinned packages. The log lists them all.\n  {shown}"
        )
    job.say(f"All numbers in {len(pairs)} files match results/reference.")
