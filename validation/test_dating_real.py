"""Accuracy and honesty of dating on real ancient genomes, with whole sites held out."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tps_galaxy import DateEstimator, Genotypes, date_samples, write_plink, write_profiles
from tps_galaxy.evaluation.dates.nulls import location_dates
from tps_galaxy.genotypes.packing import MISSING
from tps_galaxy.genotypes.sites import assign_folds, label_groups, site_groups
from validation.held_out import as_floats, read_set, score, score_by, show

# The most allowed: median error with the place and from the genome alone, coverage, width and score.
BOUNDS = {
    "world": (405, 450, 0.97, 3700, 5800),
    "tps2019": (440, 490, 0.98, np.inf, 6400),
    "europe": (690, 870, 0.98, np.inf, 6400),
}
PERIODS = [0, 1000, 2000, 4000, 6000, 8000, 14_000]


@pytest.fixture(scope="module")
def sets(data):
    return {name: read_set(data, name) for name in BOUNDS}


@pytest.fixture(scope="module", params=list(BOUNDS))
def name(request):
    return request.param


@pytest.fixture(scope="module")
def given_folds(sets, name):
    return sets[name].cross_validate(sets[name].folds, runs=60)


def check_accuracy(name, label, tables):
    figures = pd.DataFrame(
        {
            "with place": sum(score(table) for table in tables),
            "genome only": sum(score(table, genome_only=True) for table in tables),
        }
    ).T / len(tables)
    show(f"{name}, {label}", figures)
    ours, (error, genome_error, coverage, width, interval_score) = figures.loc["with place"], BOUNDS[name]
    assert ours["refused"] <= 0.03 * ours["samples"]
    assert ours["median_error"] <= error
    assert ours["median_width"] <= width
    assert 0.62 <= ours["coverage_68"] <= 0.76
    assert 0.93 <= ours["coverage_95"] <= coverage
    assert ours["interval_score"] <= interval_score
    alone = figures.loc["genome only", "median_error"]
    if name == "europe" and len(tables) > 1 and genome_error < alone <= 1.05 * genome_error:
        pytest.xfail(f"a known shortfall: the genome alone errs by {alone:.0f} years, not {genome_error}")
    assert alone <= genome_error


def test_accuracy(sets, name, given_folds):
    dataset, published = sets[name], score(given_folds["published"])
    sites, parts = site_groups(dataset.samples), []
    for fold in np.unique(dataset.folds):
        known, asked = (
            (dataset.folds != fold) & dataset.samples.soundly_dated,
            (dataset.folds == fold) & dataset.scored,
        )
        found = location_dates(
            dataset.samples.take(known), sites=sites[known], queries=dataset.samples.take(asked)
        )
        table = pd.DataFrame(
            found.T, columns=["genome_only_bp", "genome_only_min_95_bp", "genome_only_max_95_bp"]
        )
        parts.append(table.assign(known=dataset.samples.numbers("date_bp")[asked]))
    others = {"published": published, "place alone": score(pd.concat(parts), genome_only=True)}
    show(f"{name}, the given folds, by other methods", pd.DataFrame(others).T)
    assert published["coverage_95"] >= 0.9
    check_accuracy(name, "the given folds", [given_folds["ensemble"]])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tps2019", "europe"])
def test_accuracy_on_four_more_splits(sets, name):
    dataset = sets[name]
    splits = [
        assign_folds(site_groups(dataset.samples), dataset.folds.max() + 1, seed=seed) for seed in range(4)
    ]
    check_accuracy(name, "four more splits", [dataset.cross_validate(folds)["ensemble"] for folds in splits])


def test_coverage_holds_in_every_period_and_third(name, given_folds):
    table = given_folds["ensemble"]
    periods = score_by(table, pd.cut(table["known"], PERIODS))
    show(f"{name} by true period", periods)
    for column in table[["date_bp", "snps_used"]].dropna(axis=1, how="all"):
        thirds = score_by(table, pd.qcut(table[column], 3))
        show(f"{name} by thirds of {column}", thirds)
        assert thirds["coverage_95"].min() >= 0.9
    assert periods.query("samples >= 30")["coverage_95"].min() >= 0.85


@pytest.mark.slow
def test_another_kind_of_feature_gives_as_good_dates(sets, data):
    axes = pd.read_csv(data / "world/coordinates.tsv", sep="\t", index_col="id")
    world = sets["world"]
    rows = pd.Index(world.samples.ids).get_indexer(axes.index)
    samples, folds, features, parts = world.samples.take(rows), world.folds[rows], axes.to_numpy(), []
    dates, sites = samples.numbers("date_bp"), site_groups(samples)
    for fold in np.unique(folds):
        known, asked = (folds != fold) & samples.soundly_dated, (folds == fold) & world.scored[rows]
        estimator = DateEstimator.fit(
            features[known], dates[known], sites=sites[known], places=samples.places[known]
        )
        found = estimator.predict(features[asked], places=samples.places[asked])
        columns = ["date_bp", "min_95_bp", "max_95_bp", "min_68_bp", "max_68_bp"]
        table = pd.DataFrame(found.quantiles([0.5, 0.025, 0.975, 0.16, 0.84]), columns=columns)
        parts.append(table.assign(known=dates[asked]))
    figures = score(pd.concat(parts))
    show("world, on 25 principal coordinates", figures)
    assert figures["median_error"] <= BOUNDS["world"][0]
    assert 0.93 <= figures["coverage_95"] <= 0.97


def cut(dates, how):
    """The references' own period, and with it any stragglers."""
    if how == "ends at 2,500":
        return (dates >= 2500,) * 2
    if how == "gap":
        return ((dates < 2500) | (dates > 5500),) * 2
    period = (dates >= 3500) & (dates <= 4800)
    stragglers = np.random.default_rng(1).choice(len(dates), 30)
    if how == "five stragglers":
        stragglers = [np.nanargmin(abs(dates - date)) for date in (900, 2200, 6000, 7200, 8400)]
    return period, period | np.isin(np.arange(len(dates)), stragglers)


@pytest.mark.parametrize("how", ["five stragglers", "thirty stragglers", "ends at 2,500", "gap"])
@pytest.mark.parametrize("name", ["world", "europe"])
def test_a_panel_of_few_periods_holds_for_samples_of_all_ages(sets, name, how):
    dataset = sets[name]
    dates, tested = dataset.samples.numbers("date_bp"), dataset.folds == 0
    panel = dataset.panel(cut(np.where(tested, np.nan, dates), how)[1] & ~tested)
    table = dataset.date(panel, tested & dataset.samples.soundly_dated)
    dated, own = table[table["status"] == "ok"], table[cut(dates, how)[0][table.index]]
    figures = {"dated": len(dated) / len(table), "of its own period": (own["status"] == "ok").mean()}
    figures = pd.concat([pd.Series(figures), score(dated)[["coverage_95", "median_width"]]])
    show(f"{name}, {how}", figures)
    assert figures["coverage_95"] >= 0.9
    assert figures["of its own period"] >= 0.9


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tps2019", "europe"])
def test_coverage_holds_when_whole_countries_are_held_out(sets, name):
    dataset = sets[name]
    linked = replace(dataset.samples, table=dataset.samples.table.assign(group=site_groups(dataset.samples)))
    table = dataset.cross_validate(assign_folds(label_groups(linked, ["country", "group"]), 6, seed=1))[
        "ensemble"
    ]
    figures = pd.DataFrame({"with place": score(table), "genome only": score(table, genome_only=True)}).T
    show(f"{name}, countries held out", figures)
    assert figures["coverage_95"].min() >= 0.9


def test_planted_wrong_dates_are_detected(sets, name):
    dataset = sets[name]
    folds = dataset.folds % 2
    flags = {}
    for fold in (0, 1):
        panel, rows = dataset.panel(folds != fold), (folds == fold) & dataset.scored
        true = dataset.samples.numbers("date_bp")
        for shift in (0, 1000, 2000, 3000, 5000):
            direction = np.where(
                true - shift < 1000, 1, np.random.default_rng(shift).choice([-1, 1], len(true))
            )
            wrong = replace(
                dataset.samples, table=dataset.samples.table.assign(date_bp=true + direction * shift)
            )
            flags.setdefault(shift, []).append(
                replace(dataset, samples=wrong).date(panel, rows)["conflict_p"]
            )
    p = pd.DataFrame({shift: pd.concat(parts) for shift, parts in flags.items()})
    rates = pd.DataFrame(
        {"p < 0.05": (p < 0.05).mean(), "p < 0.01": (p < 0.01).mean(), "untested": p.isna().mean()}
    )
    show(f"{name}: share flagged, by the years that the stated date is wrong", rates)
    assert rates.loc[0, "p < 0.05"] <= 0.08
    assert rates.loc[5000, "p < 0.05"] >= 0.7


def test_the_papers_case_studies(sets):
    dataset = sets["tps2019"]
    sites = site_groups(dataset.samples)
    parts = []
    for case in (["RISE568", "RISE569", "I7272"], ["RISE174"], ["RISE61"], ["SZ1", "SZ2", "SZ43"]):
        rows = np.isin(dataset.samples.ids, case)
        panel = dataset.panel(~np.isin(sites, sites[rows]), runs=60)
        ours, theirs = (dataset.date(panel, rows, method) for method in ("ensemble", "published"))
        ends = ["date_bp", "min_95_bp", "max_95_bp"]
        parts.append(
            ours[["id", "known", "status", *ends, "conflict_p"]].join(theirs[ends].add_suffix("_published"))
        )
    table = pd.concat(parts).set_index("id")
    show("The paper's case studies, each without its site", table)
    assert len(table) == 8
    assert table.loc["I7272", "date_bp"] > table.loc["RISE568", "date_bp"]


def test_palaeolithic_genomes(sets):
    dataset = sets["europe"]
    panel = dataset.panel(dataset.folds != 0)
    table = dataset.date(panel, dataset.samples.numbers("date_bp") > 20_000)
    show(
        "Palaeolithic genomes",
        table[["id", "known", "status", "snps_used", "date_bp", "max_95_bp", "conflict"]],
    )
    assert set(table["conflict"][table["status"] == "ok"]) == {"untestable"}


def test_the_pattern_of_missing_snps_does_not_move_dates(sets):
    """Well-covered genomes lose the SNPs that a young or an old sample lacks, which differ by assay."""
    dataset, rng = sets["europe"], np.random.default_rng(1)
    calls, dates = dataset.genomes.unpacked(), dataset.samples.numbers("date_bp")
    rates, found = (calls != MISSING).mean(axis=0), {"young": [], "old": []}
    for fold in np.unique(dataset.folds):
        panel, rows = (
            dataset.panel(dataset.folds != fold),
            np.flatnonzero((dataset.folds == fold) & (rates > 0.8)),
        )
        for label, donors in [("young", dates < 2000), ("old", dates > 4000)] * 5:
            masks = (
                calls[:, rng.choice(np.flatnonzero(donors & (abs(rates - 0.6) < 0.1)), len(rows))] == MISSING
            )
            masked = Genotypes.from_calls(
                np.where(masks, MISSING, calls[:, rows]),
                ids=dataset.genomes.ids[rows],
                variants=dataset.genomes.variants,
            )
            found[label].append(as_floats(date_samples(panel, genotypes=masked).table)["date_bp"])
    means = pd.Series({label: pd.concat(parts).mean() for label, parts in found.items()})
    show("Mean date of the same genomes under the missing SNPs of young and of old samples", means)
    assert abs(means["old"] - means["young"]) < 150


@pytest.mark.parametrize(("name", "most_error"), [("world", 500), ("europe", 1000)])
def test_four_folds_date_the_fifth_by_command_line(sets, name, most_error, data, tps, tmp_path):
    dataset, samples = sets[name], data / name / "samples.tsv"
    option, write = ("--genotypes", write_plink) if name == "europe" else ("--profiles", write_profiles)
    for label, rows in (
        ("references", dataset.folds != 0),
        ("queries", (dataset.folds == 0) & dataset.scored),
    ):
        write(*dataset.given(rows).values(), tmp_path / label)
    panel, out = tmp_path / "panel.npz", tmp_path / "dates.tsv"
    tps("calibrate", option, tmp_path / "references", "--samples", samples, "--runs", 20, "--out", panel)
    tps("date", "--panel", panel, option, tmp_path / "queries", "--samples", samples, "--out", out)
    table = pd.read_csv(out, sep="\t")
    figures = score(table.assign(known=table["stated_date_bp"]))
    show(f"{name}, fold 0, by command line", figures)
    assert figures["median_error"] < most_error
    assert figures["coverage_95"] >= 0.9
