import numpy as np
import pandas as pd

from tps_galaxy.components.cohort import choose_cohort
from tps_galaxy.genotypes.samples import Samples


def cohort_of(table, **settings):
    table = pd.DataFrame(table)
    samples = Samples(table.assign(id=table.index))
    sites = table.get("site", table.index).to_numpy()
    called = table.get("called", pd.Series(1000, table.index)).to_numpy()
    return table.iloc[choose_cohort(samples, sites=sites, called=called, seed=1, **settings)]


def test_a_crowded_period_gets_no_more_than_a_thin_one():
    cohort = cohort_of({"date_bp": [2000] * 100 + [5000] * 12 + [9000] * 2}, size=22, moderns=0)
    assert cohort["date_bp"].value_counts().to_dict() == {2000: 10, 5000: 10, 9000: 2}


def test_every_site_gives_one_before_any_gives_two():
    cohort = cohort_of({"date_bp": 3000, "site": [0] * 50 + [1, 2, 3, 4]}, size=5, moderns=0)
    assert sorted(cohort["site"]) == [0, 1, 2, 3, 4]


def test_thin_coverage_comes_last():
    cohort = cohort_of(
        {"date_bp": [2000] * 6 + [5000] * 2, "called": [1000] * 6 + [30] * 2}, size=6, moderns=0
    )
    assert set(cohort["called"]) == {1000}


def test_moderns_are_optional_and_drawn_evenly_by_population():
    table = {
        "date_bp": [4000] * 5 + [0] * 40,
        "dating_method": ["direct"] * 5 + ["modern"] * 40,
        "population": [""] * 5 + ["A"] * 35 + ["B"] * 5,
    }
    assert cohort_of(table, size=9, moderns=6)["population"].value_counts().to_dict() == {
        "": 5,
        "A": 3,
        "B": 3,
    }
    assert np.all(cohort_of(table, size=9, moderns=0)["date_bp"] == 4000)
