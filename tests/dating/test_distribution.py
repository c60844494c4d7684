import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import logistic

from tps_galaxy.dating.distribution import (
    STATED_PROBABILITIES,
    bell_curves,
    date_grid,
    quantiles,
    recalibrate,
    tails,
)

GRID = date_grid(np.array([0.0, 10_000.0]))


@given(st.floats(-2000, 12_000), st.floats(100, 2000))
def test_quantiles_are_scipys_cut_to_the_range(centre, sd):
    found = quantiles(bell_curves(GRID, np.array([centre]), np.array([sd])), GRID)[0]
    exact = logistic.ppf(STATED_PROBABILITIES, centre, sd * np.sqrt(3) / np.pi)
    np.testing.assert_allclose(found, np.clip(exact, 0, 10_000), atol=GRID[1])


def test_a_heap_on_the_end_of_the_range_is_in_neither_tail():
    cdf = bell_curves(GRID, np.array([-5000.0, 15_000.0]), np.array([100.0, 100.0]))
    np.testing.assert_allclose(tails(cdf, GRID, np.array([0.0, 10_000.0])), 1)


@given(st.floats(0.001, 0.06), st.floats(0.07, 0.3))
def test_recalibration_moves_the_knots_to_the_stated_probabilities(outer, inner):
    knots = np.array([outer, inner, 0.5, 0.8, 0.99])
    cdf = bell_curves(GRID, np.array([5000.0]), np.array([800.0]))
    bent = recalibrate(cdf, knots[None])
    assert (np.diff(bent) >= 0).all()
    np.testing.assert_allclose(quantiles(bent, GRID), quantiles(cdf, GRID, knots), atol=GRID[1] / 2)
