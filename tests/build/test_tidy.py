import json
from pathlib import Path

import pytest

from foldwise.build.seals import Results, Seal
from foldwise.build.tidy import tidy
from foldwise.used import checksum

RESULTS = Results()
BATCHES, seal_path = RESULTS.batches, RESULTS.seal_path


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, text="rows"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return Path(path)


def seal(path, *batches):
    write(seal_path(path), Seal(checksum(write(path)), [*map(RESULTS.name, batches)]).text())
    return Path(path)


def test_only_sealed_batches_that_nothing_needs_are_removed():
    planned, used, spare, edited = (seal(BATCHES / f"a/{name}.fits") for name in "bcde")
    edited.write_text("a user's notes")
    folders = ("batches", "experiments/mine", "coverage/trials", "work/batches/a", ".partial")
    own = [write(f"results/{folder}/own.fits") for folder in folders]
    own.append(write(spare.with_suffix(".spec"), "not what its name says"))
    table = seal("results/tables/table.csv", used)

    assert tidy(RESULTS, ["a/b"]) == {spare: 4}
    assert all(path.exists() for path in (planned, used, edited, table, *own))
    assert not spare.exists() and not seal_path(spare).exists()
    table.unlink()
    assert list(tidy(RESULTS, ["a/b"])) == [used]


def test_no_link_is_followed(tmp_path):
    batch = seal(BATCHES / "shared/a.fits")
    batch.parent.rename(tmp_path / "elsewhere")
    batch.parent.symlink_to(tmp_path / "elsewhere")
    assert tidy(RESULTS, []) == {} and batch.exists()


def test_a_result_whose_seal_names_no_batches_keeps_all_that_it_could_rest_on():
    batch, table = write(BATCHES / "a/old.fits"), write("results/tables/table.csv")
    for path in (batch, table):
        written = {"format": 1, "fingerprint": "job", "sha256": checksum(path)}
        write(seal_path(path), json.dumps(written))
    new = seal(BATCHES / "a/new.fits")
    assert list(tidy(RESULTS, [])) == [new]
    table.unlink()
    assert list(tidy(RESULTS, [])) == [batch]
