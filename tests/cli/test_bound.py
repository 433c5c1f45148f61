import json
import re
import subprocess
import sys

import pytest

from foldwise.cli.main import main


@pytest.fixture
def run(capsys):
    def run(line):
        try:
            code = main(["bound", *line.split()])
        except SystemExit as stop:
            code = stop.code
        captured = capsys.readouterr()
        return code, " ".join((captured.out if code == 0 else captured.err).split())

    return run


@pytest.fixture
def ask(run):
    return lambda line: json.loads(run(line + " --json")[1])


def test_json_holds_the_reference_values(ask):
    answer = ask("--n 1600 --n-train 40 --design blocks --epsilon 0.2 --error 0.1")
    assert answer["printed"] == pytest.approx(0.0407622, abs=1e-7)
    assert answer["printed_is_valid"] is False
    assert answer["valid"] == pytest.approx(0.0881422, abs=1e-7)
    assert answer["interval"] == pytest.approx([0.017675, 0.276236], abs=1e-6)
    assert "interval" not in ask("--n 1600 --design blocks")


@pytest.mark.parametrize(
    ("line", "size"),
    [
        ("--n 100 --design single --n-train 80 --splits 1", 1),
        ("--n 100 --design kfold", 100 / 91),
        ("--n 100 --design kfold --n-train 80", 100 / 81),
        ("--n 105 --design kfold --n-train 94 --splits 10", 100 / 91),
        ("--n 100 --design kfold --n-train 66", 99 / 67),
        ("--n 100 --design loo --n-train 99", 1),
        ("--n 100 --design blocks --splits 5", 5 * 80 / 84),
        ("--n 100 --design random --n-train 9 --splits 10", 5),
        ("--n 10 --design complete --n-train 4 --splits 210", 2),
        ("--n 1e30 --design complete --n-train 5e29", 2),
        ("--n 1e100 --design blocks", 1e50),
        ("--n 1e12 --design loo", 1),
    ],
)
def test_each_design_has_its_effective_size(ask, run, line, size):
    assert ask(line)["effective_size"] == pytest.approx(size)
    assert "It is not valid" in run(line + " --error 0.1")[1]


def test_a_useless_bound_says_so_and_names_the_largest_blocks_that_work(run, ask):
    text = run("--n 1600 --design kfold --epsilon 0.2")[1]
    assert "at most 1, which says nothing useful" in text
    size = int(re.search(r"--design blocks --n-train (\d+)", text)[1])
    needed = int(re.search(r"would need ([\d,]+) points", text)[1].replace(",", ""))

    def valid(n, n_train):
        return ask(f"--n {n} --n-train {n_train} --design blocks --epsilon 0.2")["valid"]

    assert valid(1600, size) <= 0.05 < valid(1600, size + 1)
    assert valid(needed, 1440) <= 0.05 < valid(needed - 1, 1440)


def test_advice_fits_the_case(ask):
    assert ask("--n 10000 --design blocks --epsilon 0.2")["advice"] is None
    assert "too few" in ask("--n 100 --design kfold")["advice"]
    assert "too few" in ask("--n 100 --design kfold --epsilon 1e-200")["advice"]


def test_the_level_and_the_loss_range_reach_the_interval(ask):
    line = "--n 1600 --design blocks --error "
    low, high = ask(line + "0.1")["interval"]
    assert ask(line + "1 --loss-range 0 10")["interval"] == pytest.approx([10 * low, 10 * high])
    assert ask(line + "0.1 --level 0.99")["interval"][1] > high


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--n 1 --design loo", "at least 2"),
        ("--n 10.5 --design loo", "whole number"),
        ("--n nan --design loo", "whole number"),
        ("--n 1e999999999 --design loo", "whole number"),
        ("--n 100 --design single --n-train 100", "below --n"),
        ("--n 100 --design single --n-train 0", "whole number"),
        ("--n 100 --design single", "needs --n-train"),
        ("--n 100 --design single --n-train 5 --splits 3", "cannot have --splits 3"),
        ("--n 100 --design loo --n-train 90", "cannot have --n-train 90"),
        ("--n 100 --design random --n-train 5", "needs --splits"),
        ("--n 100 --design blocks --n-train 40 --splits 3", "at most 2 blocks"),
        ("--n 100 --design kfold --n-train 40", "trains on 50 points, not 40"),
        ("--n 100 --design kfold --n-train 90 --splits 3", "66 or 67"),
        ("--n 5 --design kfold", "at most 5 folds"),
        ("--n 100 --design loo --epsilon -1", "above 0"),
        ("--n 100 --design loo --error 10", "from 0 to 1"),
        ("--n 100 --design loo --level 95", "below 1"),
        ("--n 100 --design loo --loss-range 1 0", "A < B"),
    ],
)
def test_impossible_questions_get_one_message(run, line, message):
    code, text = run(line)
    assert code == 2
    assert message in text


def test_the_command_imports_nothing_heavy():
    command = ["-Ximporttime", "-mfoldwise", "bound", "--n=100", "--design=blocks", "--error=0.1"]
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    assert "effective size" in done.stdout
    assert not re.search(r"\| +(scipy|pandas|sklearn|numba|matplotlib)\b", done.stderr)
