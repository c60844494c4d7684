import numpy as np

from tps_galaxy.components.periods import component_periods, oldest_first

DATES = np.linspace(9000, 1000, 161)
SHARES = np.column_stack([DATES < 3000, DATES >= 6000, (DATES >= 3000) & (DATES < 6000)]).astype(float)


def test_periods_meet_where_one_component_gives_way_to_the_next():
    expected = [[3000, 1000], [9000, 6000], [6000, 3000]]
    np.testing.assert_allclose(component_periods(SHARES, DATES), expected, atol=100)
    assert oldest_first(SHARES, DATES).tolist() == [1, 2, 0]


def test_a_component_that_is_never_the_largest_has_a_period():
    minor = 0.3 * SHARES[:, 2]
    np.testing.assert_allclose(
        component_periods(np.column_stack([minor, 1 - minor]), DATES)[0], [6000, 3000], atol=150
    )


def test_rows_without_a_date_or_a_profile_are_ignored():
    shares, dates = np.vstack([SHARES, [np.nan] * 3, [1, 0, 0]]), np.append(DATES, [20_000, np.nan])
    np.testing.assert_array_equal(component_periods(shares, dates), component_periods(SHARES, DATES))
