"""The full-sized demo shows what the manual says that it shows."""

from tps_galaxy import run_demo
from tps_galaxy.demo.cemetery import INTRUSIVE, WRONGLY_DATED


def test_the_cemetery_shows_its_wrong_age_and_its_intrusive_burial():
    table = run_demo(threads=1).chronology.table.set_index("id")
    assert table.index[~table["conflict"].isin(["", "none"])].tolist() == [WRONGLY_DATED]
    assert table.loc[INTRUSIVE, "date_bp"] < table.drop(INTRUSIVE)["min_95_bp"].min()
    assert table["simulated_true_date_bp"].between(table["min_95_bp"], table["max_95_bp"]).mean() >= 0.85
