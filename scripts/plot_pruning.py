from foldwise.pipeline.job import Job
from foldwise.plots.paper_pruning import pruning_figure
from foldwise.storage.tables import load_table
from foldwise.study.setting import Setting


def main(job: Job) -> None:
    number, setting = int(job.settings["number"]), Setting(**job.settings["setting"])
    pruning_figure(number, load_table(job.input("table")), setting).save(job.outputs["figure"])
