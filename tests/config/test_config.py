import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldwise.config.loading import load_config
from foldwise.config.text import read_assignment, read_file
from foldwise.errors import InputError
from foldwise.studies.tree_paper.design import experiments_needed

HOME = Path(__file__).parents[2]
ALIASES = "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "mine.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(HOME, read_file(path))

    return load


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("experimnts: 5", "experimnts is not a key. Did you mean 'experiments'?"),
        (
            "paper: {shapes: {ntrain: 5}}",
            "paper.shapes.ntrain is not a key. Did you mean 'n_train'?",
        ),
        ("totals: [100]", "Did you mean paper.sizes.totals or allocation.totals?"),
        ("1: 2", "1 is not a key"),
        ("seed: many", 'seed is "many", but must be a whole number from 0 to'),
        ("seed: true", "seed is true, but must be a whole number"),
        ("seed:", "seed is empty, but must be a whole number"),
        ("seed: 2024-01-01", 'seed is "2024-01-01"'),
        ("folds: 2.5", "folds is 2.5, but must be a whole number from 2 to 1,000"),
        ("experiments: 1e12", "from 1 to 100,000,000"),
        ("experiments: 1e999", 'experiments is "1e999"'),
        (
            "reading: as_stated",
            "one of fold-trees, reconciled, as-stated. Did you mean 'as-stated'?",
        ),
        ("paper: {shapes: {p: 1.5}}", "paper.shapes.p is 1.5, but must be a number from 0 to 1"),
        ("paper: {shapes: {p: .nan}}", "but must be a number from 0 to 1"),
        ("paper: {shapes: {p: nan}}", "but must be a number from 0 to 1"),
        ("paper: {noise: {p: [0.1, -1]}}", "paper.noise.p[1] is -1"),
        ("paper: {noise: {p: 0.1}}", "must be a list of 1 to 100 entries, each a number from 0"),
        ("paper: {noise: {p: [0.1, '1e-1']}}", "paper.noise.p holds 0.1 twice"),
        ("paper: {sizes: {ratios: [3:1]}}", 'ratios[0] is "3:1", but must be a list of 2'),
        ("paper: 3", "paper is 3, but must be a block of keys (shapes, noise,"),
        ("paper: {noise: {n_train: 9}}", "paper.noise.n_train is 9, fewer points than the 10"),
        ("folds: 26", "totals[0] is 100, which at the ratio 1:3 trains on 25, fewer points"),
        ("paper: {sizes: {ratios: [[1000, 1]]}}", "ratio 1000:1 leaves no test point"),
        ("format: 2\nnew_key: 1", "Bad config: format is 2, but must be 1."),
        ("seed: 1\nfolds: [3", "mine.yaml is not valid YAML at line 2"),
        ("paper:\n\tshapes: 1", "mine.yaml is not valid YAML at line 2"),
        ("seed: 1\nseed: 2", "line 2, column 1: a key is given twice"),
        ("- seed", "must hold lines of `key: value`"),
        ("seed:2", "must hold lines of `key: value`"),
        (ALIASES, "aliases that make over"),
        ("seed: &a [*a]", "may hold only text, numbers, lists and keys"),
        ("seed: !!python/name:os.getcwd", "is not valid YAML"),
        (b"# caf\xe9\n", "Save it as UTF-8"),
    ],
)
def test_a_bad_config_names_the_key_and_the_allowed_values(load, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(text)


def test_all_faults_come_in_one_message(load):
    with pytest.raises(InputError) as refusal:
        load("sed: 1\nfolds: 1\nreading: x")
    assert len(str(refusal.value).splitlines()) == 4


@pytest.mark.parametrize("spelling", ["1000", "'1000'", "1e3", "'1e3'", "1_000", "01000", "1000.0"])
def test_every_spelling_of_a_whole_number_is_that_number(load, spelling):
    assert repr(load(f"experiments: {spelling}")["experiments"]) == "1000"


def test_a_large_seed_keeps_every_digit(load):
    assert load(f"seed: '{2**64 - 1}'")["seed"] == 2**64 - 1


@pytest.mark.parametrize("text", ["", "# nothing\n", "paper:\n  # shapes: {p: 0.2}\n"])
def test_an_empty_overlay_changes_nothing(load, text):
    assert load(text) == load_config(HOME)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_windows_line_ends_are_read(load, encoding):
    assert load("seed: 7\r\nfolds: 5\r\n".encode(encoding))["seed"] == 7


def test_blocks_merge_and_lists_are_replaced(load):
    noise = load("paper: {noise: {p: [1e-3]}}")["paper"]["noise"]
    assert noise == load_config(HOME)["paper"]["noise"] | {"p": [0.001]}


def test_a_learner_s_parameters_keep_their_types(load):
    typed = "{a: '1', b: '010', c: 010, d: 1e-3, e: no, f: None, g: 'None', h: {0: 1, '1': 5}}"
    config = load(f"studies: {{2024: {{problem: circle, learner: {{params: {typed}}}}}}}")
    wanted = {"a": "1", "b": "010", "c": 10, "d": 0.001, "e": "no", "f": None, "g": "None"}
    assert repr(config["studies"]["2024"]["learner"]["params"]) == repr(
        wanted | {"h": {0: 1, "1": 5}}
    )


def test_a_user_s_own_keys_are_kept_as_they_are(load):
    assert load("user: {seed: '7', word: None}")["user"] == {"seed": "7", "word": "None"}


def test_a_later_overlay_wins():
    overlays = map(read_assignment, ["seed=2", "paper={shapes: {p: '0.2'}}", "seed=3"])
    config = load_config(HOME, *overlays)
    assert (config["seed"], config["paper"]["shapes"]["p"]) == (3, 0.2)


@pytest.mark.parametrize("text", ["paper.shapes.p=0.2", "tables", "p=0.2"])
def test_a_bad_assignment_shows_the_form(text):
    with pytest.raises(InputError, match="seed=2"):
        read_assignment(text)


@given(st.integers(2, 12), st.integers(1, 40), st.lists(st.integers(1, 60), min_size=2, max_size=2))
def test_sizes_are_accepted_exactly_when_every_setting_can_run(folds, total, ratio):
    defaults = load_config(HOME)["paper"]
    sizes = {"totals": [total], "ratios": [ratio]}
    try:
        for setting in experiments_needed(defaults | {"sizes": defaults["sizes"] | sizes}):
            setting.check_folds(folds)
    except InputError:
        with pytest.raises(InputError, match=r"paper\.sizes\.totals"):
            load_config(HOME, {"folds": folds, "paper": {"sizes": sizes}})
    else:
        assert load_config(HOME, {"folds": folds, "paper": {"sizes": sizes}})["folds"] == folds
