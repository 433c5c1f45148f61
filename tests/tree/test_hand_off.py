"""JSON and the table of nodes say what `predict` does."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import KFold

from foldwise import CVTreeClassifier, InputError, load_tree
from tests.tree.odd_trees import draw, new_rows, odd_tree


@pytest.fixture(scope="module", params=["side", "surrogate", "regression"])
def model(request):
    return odd_tree(request.param)


@pytest.fixture(scope="module")
def new():
    return new_rows()


def test_a_loaded_tree_is_whole(model, new, tmp_path):
    text = model.prune(leaves=7).to_json(tmp_path / "tree.json")
    for source in (text, tmp_path / "tree.json", str(tmp_path / "tree.json")):
        assert load_tree(source).to_json() == text
    loaded = load_tree(text).prune(0)
    assert loaded.predict(new).tolist() == model.predict(new).tolist()
    assert (loaded.rules(), loaded.to_sql()) == (model.rules(), model.to_sql())
    assert loaded.feature_importances_.tolist() == model.feature_importances_.tolist()
    for name in ("nodes_", "pruning_table_", "cv_curve_", "frontier_"):
        pd.testing.assert_frame_equal(getattr(loaded, name), getattr(model, name), check_exact=True)


def test_categories_that_json_has_no_type_for_still_match():
    x = pd.DataFrame({"band": pd.cut(np.arange(40), 4)})
    y = np.arange(40) // 10 % 2
    assert (
        load_tree(CVTreeClassifier(cv=KFold(3, shuffle=True, random_state=0)).fit(x, y).to_json())
        .predict(x)
        .tolist()
        == y.tolist()
    )


@settings(max_examples=60)
@given(st.data(), st.sampled_from([-1, 0, 3, 10**6, 10**30, None, "x", [], [99], {}]))
def test_a_damaged_node_is_refused_or_harmless(model, new, data, value):
    record = json.loads(model.prune(leaves=4).to_json())
    record["unpruned_nodes"] = record["nodes"]
    node = data.draw(st.sampled_from(record["nodes"]))
    part = data.draw(st.sampled_from([node, *node.get("rules", [])]))
    part[data.draw(st.sampled_from(sorted(part)))] = value
    try:
        loaded = load_tree(json.dumps(record))
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert loaded.nodes_["is_leaf"][loaded.apply(new)].all()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('{"format": "foldwise tree", "format_version": 3}', "format 3.*Upgrade"),
        ('{"format": "foldwise tree", "format_version": 1, "task": "os.system"}', "damaged"),
        ('{"format": "foldwise tr', "not a whole saved tree"),
        ("no such file.json", "cannot read"),
        (7, "a path or JSON text"),
    ],
)
def test_what_is_no_tree_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        load_tree(source)


def test_the_nodes_hold_the_rows_that_apply_sends_there(model):
    x, nodes = draw(0)[0], model.nodes_
    leaves = model.apply(x)
    assert pd.Series(leaves).value_counts().to_dict() == nodes.query("is_leaf")["rows"].to_dict()
    assert nodes["prediction"][leaves].tolist() == model.predict(x).tolist()
    below = nodes[1:].groupby("parent")["rows"].sum()
    assert below.to_dict() == nodes.query("not is_leaf")["rows"].to_dict()


@pytest.mark.filterwarnings("ignore")
def test_a_node_stores_only_the_classes_that_it_holds():
    x, y = np.arange(400.0)[:, None], np.random.default_rng(0).integers(100, size=400)
    model = CVTreeClassifier(cv=2).fit(x, y).prune(0)
    assert len(json.loads(model.to_json())["nodes"][-1]["weights"]) == 1
    assert (load_tree(model.to_json()).predict_proba(x) == model.predict_proba(x)).all()


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("w") as file:
        file.write('{"format": ')
        file.truncate(10**10)
    with pytest.raises(InputError, match="past the limit"):
        load_tree(tmp_path / "huge")
