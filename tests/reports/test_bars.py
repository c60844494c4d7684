import numpy as np
from matplotlib.figure import Figure

from tps_galaxy.reports.bars import draw_bars

SHARES = np.array([[0.2, 0.8], [0.9, 0.1], [np.nan, np.nan], [0.6, 0.4]])


def drawn(shares=SHARES, **options):
    axes = Figure().subplots()
    order = draw_bars(axes, shares, names=["a", "b"], **options)
    return order.tolist(), [label.get_text() for label in axes.get_xticklabels()]


def test_the_oldest_come_first_and_the_undated_last():
    order, labels = drawn(dates=np.array([100, np.nan, 5000, 300]), ids=np.array(list("wxyz"), dtype=object))
    assert order == [2, 3, 0, 1]
    assert labels == ["y, 5,000 BP", "z, 300 BP", "w, 100 BP", "x"]


def test_groups_stay_together():
    order, labels = drawn(groups=np.array(["p", "q", "", "q"], dtype=object))
    assert order == [1, 3, 0, 2]
    assert labels == ["q", "p", "no population"]


def test_many_groups_get_only_the_labels_that_fit():
    groups = np.array([f"p{number % 900}" for number in range(5000)], dtype=object)
    assert 20 < len(drawn(np.full((5000, 2), 0.5), groups=groups)[1]) <= 51
