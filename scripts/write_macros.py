from _start import running

from foldwise.output.exhibit import save_exhibits
from foldwise.output.latex import latex_macros
from foldwise.studies.manuscript.facts import facts
from foldwise.studies.manuscript.results import load_results
from foldwise.studies.manuscript.tables import tables

with running(snakemake) as job:
    files = {name: job.inputs[name] for name in ("audit", "bound", "cell_files", "summaries")}
    results, (macros, *others) = load_results(**files, config=job.settings), job.outputs
    macros.write_text(latex_macros(facts(results, job.settings), prefix="fw"), encoding="utf-8")
    save_exhibits(tables(results), others)
