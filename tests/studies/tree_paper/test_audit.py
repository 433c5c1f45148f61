import numpy as np
import pandas as pd
import pytest

from foldwise import simulate
from foldwise.experiments.parquet import save_experiments
from foldwise.experiments.regression import STATISTICS
from foldwise.experiments.setting import Setting
from foldwise.studies.tree_paper.audit import agreement, audit_cells
from foldwise.studies.tree_paper.claims import judge_claims
from foldwise.studies.tree_paper.design import DESIGNS, READINGS, Cell
from foldwise.studies.tree_paper.deviation import implied_deviations, published_deviations
from foldwise.studies.tree_paper.errata import errata
from foldwise.studies.tree_paper.misses import (
    ALONE,
    CHANCE,
    SERIES,
    SIGN,
    explain_misses,
    misses_exhibit,
)
from foldwise.studies.tree_paper.published import published_cells
from foldwise.studies.tree_paper.regressions import regress_cells

SETTING = Setting("rectangle", 0.1, 60, 60)


def regressed(folder, rows, count, size, reading="as-stated"):
    columns = {name: column.to_numpy() for name, column in rows.reset_index().items()}
    save_experiments(folder / "rows.parquet", ([columns], {}))
    cells = [Cell("a", str(at), SETTING, size * at, size) for at in range(count)]
    return regress_cells(cells, {SETTING: folder / "rows.parquet"}, READINGS[reading], seed=0)


@pytest.fixture(scope="module")
def rows():
    return simulate(
        "rectangle", p=0.1, n_train=60, n_test=60, experiments=40_000, seed=2, fold_trees=True
    )


@pytest.fixture
def exact():
    """Cells that hit every published value, with narrow bands."""
    cells = pd.concat((published_cells(d, r) for r in READINGS for d in DESIGNS), ignore_index=True)
    shifts = {"estimate": 0, "mcse": 0, "low": -1e-4, "high": 1e-4}
    bands = {f"{s}_{name}": cells[s] + shift for s in STATISTICS for name, shift in shifts.items()}
    return cells.assign(**bands)


def test_a_row_for_each_published_value(saved, exact):
    exact.loc[0, "slope_high"] -= 2e-4
    audit = audit_cells([saved(exact)])
    assert ",".join(audit) == (
        "reading,table,row,column,statistic,published,regenerated,estimate,mcse,low,high,agrees"
    )
    assert audit[~audit["agrees"]].iloc[:, :6].to_numpy().tolist() == [
        ["fold-trees", 1, "Rectangle", "20", "slope", 0.852]
    ]
    assert list(agreement(saved(audit)).table["All"]) == ["238 of 239", "239 of 239", "239 of 239"]


@pytest.mark.parametrize("change", [{"p": 0.15}, {"n_train": 7}, {"folds": 5}])
def test_another_design_is_not_compared(saved, tmp_path, rows, exact, change):
    audit = audit_cells([saved(exact.assign(**change))])
    assert audit.empty and misses_exhibit(saved(audit), "fold-trees").numbers.empty
    summaries = regressed(tmp_path, rows, 1, 10)[1].assign(design="noise", reading="", folds=5)
    assert set(agreement(saved(audit)).table["All"]) == {"0 of 0"}
    slips = errata(saved(audit), [saved(summaries)]).table
    assert not slips["correction"].str.contains("Under|give ").any()


def test_cells_use_their_own_rows_and_fall_in_their_bands(tmp_path, rows):
    cells, _ = regressed(tmp_path, rows, 800, 50)
    own = rows.iloc[100:150]
    line = np.polyfit(own["e2_test"] - own["e2_train"], own["e1_test"] - own["e1_train"], 1)
    assert list(cells.loc[2, ["slope", "intercept"]]) == pytest.approx(line)
    for name in STATISTICS:
        inside = cells[name].between(cells[f"{name}_low"], cells[f"{name}_high"])
        assert inside.mean() == pytest.approx(0.95, abs=0.03)


def test_a_reading_picks_its_test_error(tmp_path, rows):
    rows = rows.head(500)
    cells, summary = regressed(tmp_path, rows, 1, len(rows), "fold-trees")
    d2, d1 = rows["e2_test_folds"] - rows["e2_train"], rows["e1_test"] - rows["e1_train"]
    assert [cells["slope"][0], summary["slope"][0]] == pytest.approx([d1.cov(d2) / d2.var()] * 2)


def test_each_miss_gets_its_cause(saved, exact):
    audit = audit_cells([saved(exact)]).query("reading == 'fold-trees'").assign(mcse=0.0)
    slopes = (audit["statistic"] == "slope") & (audit["table"] == 1)
    circle = audit.index[slopes & (audit["row"] == "Circle")]
    near, far = audit.index[(audit["statistic"] == "r2") & (audit["table"] == 5)][:2]
    flipped = audit.index[audit["statistic"] == "intercept"][0]
    # The bands reach 1e-4 each way, which is 1.96 standard errors.
    audit.loc[[near, *circle], "published"] += 1.2e-4
    audit.loc[far, "published"] += 3e-4
    audit.loc[flipped, "published"] *= -1
    audit["agrees"] = audit["published"].between(audit["low"], audit["high"])
    wanted = {near: CHANCE, far: ALONE, flipped: SIGN} | dict.fromkeys(circle, SERIES)
    assert explain_misses(audit)["cause"].to_dict() == wanted


def test_implied_deviation_recovers_a_known_one(tmp_path, rows):
    cells, _ = regressed(tmp_path, rows, 100, 400)
    assert implied_deviations(cells)["implied_n"].median() == pytest.approx(60, rel=0.1)


def test_the_paper_implies_about_200_points():
    assert published_deviations()["implied_deviation"].median() == pytest.approx(0.0305, abs=2e-4)


def test_verdicts_follow_the_data(tmp_path, rows):
    def verdicts(changed):
        summary = regressed(tmp_path, changed, 1, 10)[1].assign(design="shapes")
        claims = judge_claims(pd.concat(summary.assign(reading=name) for name in READINGS))
        return list(claims["verdict"]), list(claims["general_verdict"])

    noise = np.random.default_rng(0).normal(0, 0.1, len(rows))
    d1 = rows["e1_test"] - rows["e1_train"]
    obedient = rows.assign(e2_test=rows["e2_train"] + d1 + noise)
    assert verdicts(obedient) == (["holds"] * 4, ["holds", "fails", "holds", "holds"])
    # A bias moves the intercept too, but in general it counts against one claim alone.
    biased = obedient.assign(e2_test=obedient["e2_test"] + 0.05)
    assert verdicts(biased)[1] == ["holds", "fails", "fails", "holds"]
    unruly = rows.assign(e1_test=rows["e1_test"] + 0.01, e2_test=rows["e2_train"] + d1 / 2 + 0.01)
    assert verdicts(unruly) == (["fails", "fails", "partly", "fails"], ["fails"] * 4)
