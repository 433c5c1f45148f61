import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldwise.build.batches import Batches, names_in
from foldwise.build.seals import Results, Seal
from foldwise.experiments.batches import draw_batch, fit_batch, stream_rows
from foldwise.experiments.procedure import Procedure
from foldwise.studies.study import Case
from foldwise.used import checksum


def draw(settings, experiments):
    return (
        {"experiment": np.array([at]), "x": np.array([at * settings["k"]])} for at in experiments
    )


def fit(settings, chunks):
    return chunks


def case(k, experiments, **fields):
    procedure = Procedure(f"{__name__}:draw", f"{__name__}:fit", settings={"k": k})
    return Case(f"k{k}", procedure, experiments, **fields)


def finish(results, name, spec, code):
    """What the jobs of a batch do."""
    path = results.batches / f"{name}.fits"
    results.seal_path(path).parent.mkdir(parents=True, exist_ok=True)
    draw_batch(spec["pieces"], results.root / "data")
    fit_batch(spec["pieces"], results.root / "data", path)
    seal = Seal(checksum(path), used={f"file:{code}": checksum(code)})
    results.seal_path(path).write_text(seal.text())


COUNTS = st.dictionaries(st.integers(1, 4), st.integers(1, 12), min_size=1)
BUILDS = st.tuples(COUNTS, st.integers(1, 15), st.sampled_from("ab"), st.integers(0, 5))


@given(st.lists(BUILDS, min_size=1, max_size=4))
def test_any_history_fits_each_experiment_once_for_each_code_and_finds_its_rows(builds):
    fitted, made_by = [], {}
    with tempfile.TemporaryDirectory() as folder:
        results = Results(folder)
        for counts, batch_size, version, stop_after in [*builds, (*builds[-1][:3], None)]:
            (code := Path(folder, "code.py")).write_text(version)
            batches = Batches(results, batch_size, "", may_write=True)
            cases = [case(k, count) for k, count in counts.items()]
            places, missing = batches.find("g", cases)
            finished = names_in(places)
            batches.plan("g", missing, places)
            for name in [name for name in names_in(places) if name not in finished][:stop_after]:
                finish(results, name, batches.spec(name), code)
                pieces, made_by[name] = batches.spec(name)["pieces"], version
                new = [
                    (p["key"], at, version) for p in pieces for at in range(p["first"], p["stop"])
                ]
                assert len(new) <= batch_size
                fitted += new
        assert len(set(fitted)) == len(fitted)
        for each, (k, count) in zip(cases, counts.items(), strict=True):
            found = [place for _, place in sorted(places[batches.key(each)].items())]
            assert {made_by[name] for name, _ in found} == {version}
            rows = stream_rows(batches.rows(each, places))
            assert [x for part in rows for x in part["x"]] == list(range(0, k * count, k))


@pytest.mark.parametrize(("seconds", "jobs"), [(0.03, 1), (2, 20), (100, 600)])
def test_a_job_gets_a_minute_of_timed_experiments(tmp_path, seconds, jobs):
    batches = Batches(Results(tmp_path), 20_000, "", may_write=True)
    places, missing = batches.find("g", [case(1, 600, time_one=lambda: seconds)])
    batches.plan("g", missing, places)
    assert len(names_in(places)) == jobs
