import subprocess
import sys

import numpy as np
import pytest

from tests.dating import plain_published as plain
from tps_galaxy.dating.published.lookup import published_dates
from tps_galaxy.dating.published.runs import PublishedModel, fit_published, fit_subsets
from tps_galaxy.errors import InputError
from tps_galaxy.work import using_threads

PURE = np.eye(3)


def fit(shares, dates, errors=None, **options):
    errors = np.full(len(dates), 50.0) if errors is None else np.array(errors, dtype=float)
    return fit_published(np.asarray(shares), dates=np.array(dates, dtype=float), errors=errors, **options)


def as_matrix(dates):
    return np.column_stack(list(vars(dates).values()))


@pytest.fixture(scope="module")
def references():
    return plain.simulate_references(150)


@pytest.fixture(scope="module")
def model(references):
    with using_threads(1):
        return fit(*references, runs=40, run_size=110, prune=False)


def test_whole_method_matches_the_plain_version():
    references = plain.simulate_references(70, seed=3)
    queries = plain.simulate_references(30, seed=4)[0]
    run = plain.one_run(*references, 400, np.random.default_rng(1))
    found = published_dates(fit(*references, runs=2), queries)
    assert found.date == pytest.approx([plain.date(query, [run])[0] for query in queries], abs=0.1)


def test_look_up_matches_the_plain_version(model):
    queries = plain.simulate_references(20, seed=5)[0]
    tables = (model.centres, model.population_dates, model.population_errors)
    runs = [[table[row[row >= 0]] for table in tables] for row in model.run_populations]
    found = published_dates(model, queries)
    date, error, distance = np.array([plain.date(query, runs) for query in queries]).T
    assert found.date == pytest.approx(date, abs=0.1)
    assert found.error == pytest.approx(error, abs=0.1)
    assert found.distance == pytest.approx(distance, abs=1e-5)


def test_spread_is_the_5th_to_95th_percentile():
    runs = np.arange(100)
    model = PublishedModel(np.ones((100, 1)), runs + 1.0, np.ones(100), runs[:, None], runs[:0], runs[:0])
    found = published_dates(model, np.ones((1, 1)))
    assert (found.runs_low.item(), found.date.item(), found.runs_high.item()) == (5, pytest.approx(50.5), 96)


def test_a_date_has_the_same_bits_in_any_batch(model):
    queries = plain.simulate_references(300, seed=6)[0]
    queries[7] = np.nan
    with using_threads(2):
        whole = as_matrix(published_dates(model, queries))
    assert np.isnan(whole).any(axis=1).nonzero()[0].tolist() == [7]
    for rows in ([0], [299], [7], [], np.random.default_rng(1).permutation(300)[:131]):
        np.testing.assert_array_equal(as_matrix(published_dates(model, queries[rows])), whole[rows])


def test_the_model_depends_on_the_seed_but_not_on_the_threads(references, model):
    with using_threads(3):
        again = fit(*references, runs=40, run_size=110, prune=False)
    for name, array in vars(model).items():
        np.testing.assert_array_equal(getattr(again, name), array)
    other = fit(*references, runs=40, run_size=110, prune=False, seed=2)
    assert not np.array_equal(other.left_out_dates, model.left_out_dates, equal_nan=True)


def test_subsets_that_are_fitted_together_learn_nothing_from_each_other():
    shares, dates = np.tile(PURE, (4, 1)), np.tile([1000.0, 3000, 5000], 4) + np.repeat([0, 5000], 6)
    young = np.arange(12) < 6
    models = fit_subsets(
        shares, dates, np.full(12, 40), [(young, 6), (~young, 6)], runs=3, prune=True, seed=1
    )
    found = [published_dates(model, PURE).date.round().tolist() for model in models]
    assert found == [[1000, 3000, 5000], [6000, 8000, 10_000]]


def test_halves_round_up_and_groups_of_one_are_dropped():
    model = fit(PURE[[0, 1, 1, 2]], [1249, 1250, 1749, 1750], [9, 30, 40, 9], runs=1)
    assert (model.population_dates.tolist(), model.population_errors.tolist()) == ([1499.5], [25])
    assert published_dates(model, PURE).date.tolist() == [1499.5] * 3


def test_at_distance_zero_one_population_decides():
    model = fit(PURE[[0, 0, 1, 1, 2, 2]], [1000, 1100, 3000, 3100, 5000, 5100], runs=3)
    assert published_dates(model, PURE).date == pytest.approx([1050, 3050, 5050], abs=1e-9)


def test_a_run_of_nothing_but_lone_references_still_dates():
    assert published_dates(fit(PURE, [1000, 3000, 5000], runs=2), PURE).date.tolist() == [1000, 3000, 5000]


def test_zero_and_unknown_errors_count_as_the_median():
    shares, dates = PURE[[0, 0, 1, 1, 1]], [1000, 1000, 3000, 3000, 3000]
    expected = fit(shares, dates, [60, 60, 20, 60, 90], runs=1).population_errors
    assert fit(shares, dates, [0, np.nan, 20, 60, 90], runs=1).population_errors == pytest.approx(expected)
    assert np.isfinite(published_dates(fit(shares, dates, [np.nan] * 5, runs=1), PURE).date).all()


def test_pruning_drops_the_misdated_but_never_tests_a_bin_of_two():
    shares = PURE[[0] * 10 + [1] * 10 + [0] + [2, 2]]
    dates = [2000] * 10 + [6000] * 11 + [9000, 9000]
    model = fit(shares, dates, runs=50, run_size=14)
    assert np.flatnonzero(~model.kept).tolist() == [20]
    assert np.flatnonzero(np.isnan(model.left_out_dates)).tolist() == [21, 22]
    assert model.left_out_dates[20] == pytest.approx(2000)
    assert fit(shares, dates, runs=50, run_size=14, prune=False).kept.all()


def test_nobody_is_tested_when_every_run_holds_everyone():
    model = fit(*plain.simulate_references(20))
    assert model.kept.all()
    assert np.isnan(model.left_out_dates).all()


def test_ten_thousand_references():
    shares, dates, errors = plain.simulate_references(10_000)
    model = fit(shares, dates, errors, runs=10)
    assert np.nanmedian(np.abs(model.left_out_dates - dates)) < 600
    assert 0.7 < model.kept.mean() < 1


def test_refusals():
    with pytest.raises(InputError, match="no reference is directly dated"):
        fit(PURE[:0], [])
    with pytest.raises(InputError, match="1 to 2,000 references each"):
        fit(*plain.simulate_references(3000), run_size=3000)


def test_dating_does_not_import_scipy():
    code = "import sys, tps_galaxy.dating.published.runs; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
