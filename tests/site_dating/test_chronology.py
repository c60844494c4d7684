import logging
import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from tps_galaxy.chronology.distribution import DateDistribution
from tps_galaxy.chronology.radiocarbon import calibrate_radiocarbon
from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.site_dating.chronology import build_chronology, combine_evidence
from tps_galaxy.work import using_threads

NUMBERS = ["date_bp", "min_95_bp", "max_95_bp"]
CEMETERY = [3000, 3050, 2960, 3020, 3090, 2990, 3040, 2940]


def site(dates, **columns):
    """Rows g0, g1 and so on, with radiocarbon dates, at one site."""
    ids = [f"g{row}" for row in range(len(dates))]
    table = {"id": ids, "date_bp": dates, "date_sd": 35, "dating_method": "direct", "site": "Hill"}
    return Samples(pd.DataFrame(table | columns))


def genomes(dates, **columns):
    """What a panel would say of genomes that look this old, to within 400 years."""
    edges = np.arange(0.0, 55_001, 100)
    density = np.exp(-0.5 * ((edges[1:] - 50 - np.array(dates)[:, None]) / 400) ** 2) + 1e-4
    table = pd.DataFrame({"id": [f"g{row}" for row in range(len(dates))], "status": "ok"} | columns)
    return table, DateDistribution.from_density(edges, density)


def pairs(*rows):
    return pd.DataFrame([row.split() for row in rows], columns=["id1", "id2", "degree"])


def widths(table):
    return (table["max_95_bp"] - table["min_95_bp"]).to_numpy(dtype=float)


def test_each_row_says_what_it_rests_on():
    samples = site(
        [3000, 3100, 2900, None, None, None, 70_000, 0],
        dating_method=["direct", "context", "", "", "", "", "context", "modern"],
        site=["Hill"] * 4 + ["", "", "Cave", "Hill"],
        relatives=["", "", "", "", "g0:first", "", "", ""],
    )
    table = build_chronology(samples).table
    assert table["evidence"].tolist() == [
        *("radiocarbon; site", "range; site", "stated; site", "site", "relatives", "", "", "stated"),
    ]
    assert table["status"].tolist() == ["ok"] * 5 + ["no_evidence", "out_of_range", "ok"]
    assert table["date_bp"].isna().tolist() == (table["status"] != "ok").tolist()
    assert table["dated_site_mates"][3] == 3


def test_neighbouring_sites_share_dates_only_with_rows_that_have_none_of_their_own():
    names = ["Hill", "Hill", "Hill", "Fort", "Fort", "Hill (north)", ""]
    table = build_chronology(
        site([3000, 3050, None, 900, None, None, None], site=names, lat=50, lon=10)
    ).table
    assert table["dated_site_mates"].tolist() == [1, 1, 2, 0, 1, 2, 2]
    assert table["site"].tolist() == [*names[:-1], "50.00, 10.00"]


def test_a_lone_date_is_left_as_it_is():
    age = site([4670], date_source="radiocarbon", c14_age=4120, c14_sd=30)
    expected = calibrate_radiocarbon([4120], [30]).interval()
    np.testing.assert_allclose(build_chronology(age).distribution.interval(), expected, atol=5)
    phase = site([3000], dating_method="context", date_min_bp=2800, date_max_bp=3200)
    np.testing.assert_allclose(build_chronology(phase).distribution.interval(), [[2810, 3190]], atol=10)


@pytest.mark.parametrize("method", ["context", ""])
def test_a_date_copied_down_a_column_counts_once(method):
    few, many = (
        build_chronology(site([3000] * count + [None], dating_method=method, date_sd=150, family="A")).table
        for count in (2, 30)
    )
    np.testing.assert_allclose(
        many[NUMBERS].iloc[[0, -1]].astype(int), few[NUMBERS].iloc[[0, -1]].astype(int), atol=2
    )
    assert widths(many)[0] > 490


def test_radiocarbon_narrows_the_range_of_its_phase():
    samples = site([*CEMETERY, 3200], dating_method=["direct"] * 8 + ["context"], date_sd=[35] * 8 + [300])
    chronology = build_chronology(samples)
    assert widths(chronology.table)[-1] < 0.4 * np.diff(chronology.stated.interval())[-1, 0]


def test_copies_of_a_person_count_once_and_get_one_date():
    once = build_chronology(site([3000, None, None])).table
    twice = build_chronology(site([3000, None, None, 3000, None], person=["P", "", "", "P", "P"])).table
    assert twice[NUMBERS].equals(once[NUMBERS].iloc[[0, 1, 2, 0, 0]].reset_index(drop=True))
    assert twice["reason"][4] == "It is the same person as g0."


def test_copies_whose_dates_disagree_keep_them_and_are_flagged():
    table = build_chronology(site([3000, 5000]), relatives=pairs("g0 g1 identical")).table
    assert table["conflict"].tolist() == ["relatives"] * 2
    np.testing.assert_allclose(table["date_bp"].astype(int), [3000, 5000], atol=60)


def test_a_wrong_date_is_flagged_alone_and_drags_nobody():
    family = pairs("g0 g1 first", "g0 g2 first", "g1 g2 first", "g0 g8 first")
    right = build_chronology(site([*CEMETERY, None, None]), relatives=family).table
    wrong = build_chronology(site([3900, *CEMETERY[1:], None, None]), relatives=family).table
    assert set(right["conflict"][:8]) == {"none"}
    assert wrong["conflict"][:8].tolist() == ["relatives"] + ["none"] * 7
    assert np.abs(wrong["date_bp"] - right["date_bp"]).max() < 40
    assert widths(wrong)[-1] < 1.3 * widths(right)[-1]
    assert "is wrong with a probability of" in wrong["reason"][0]


def test_a_false_relationship_is_flagged_and_drags_nobody():
    samples = site([3000, 3030, None, 5000, 5020, None], site=list("AAABBB"))
    families = ["g0 g1 first", "g0 g2 first", "g3 g4 first", "g3 g5 first"]
    right = build_chronology(samples, relatives=pairs(*families)).table
    wrong = build_chronology(samples, relatives=pairs(*families, "g0 g3 first")).table
    assert wrong["conflict"].tolist() == ["relatives", "none", "", "relatives", "none", ""]
    assert "g3" in wrong["reason"][0]
    assert np.abs(wrong[NUMBERS] - right[NUMBERS]).max().max() < 15


def test_undecided_pairs_and_strangers_are_not_used(caplog):
    caplog.set_level(logging.INFO)
    chronology = build_chronology(
        site([3000, None], site=""), relatives=pairs("g0 g1 undecided", "g1 x first")
    )
    assert chronology.relatives.empty
    assert chronology.table["status"][1] == "no_evidence"
    assert "1 relative not in the sample table: 'x'" in caplog.text


def test_a_burial_unlike_its_site_is_told_from_a_site_unlike_the_panel():
    odd_burial = combine_evidence(site([*CEMETERY, 6000]), genomes([3000] * 9)).table
    assert odd_burial["conflict"].tolist() == ["none"] * 8 + ["site"]
    assert odd_burial["date_bp"][8] < 3200
    assert odd_burial["evidence"][8] == "site; genome"
    odd_site = combine_evidence(site([*CEMETERY, None]), genomes([6000] * 9)).table
    assert odd_site["conflict"].tolist() == ["panel"] * 8 + [""]
    assert (odd_site["conflict_p"][:8] > 0.05).all()
    assert (odd_site["date_bp"] < 3200).all()


def test_a_later_burial_whose_genome_agrees_keeps_its_date():
    table = combine_evidence(site([*CEMETERY, 900]), genomes([3000] * 8 + [1000])).table
    assert table["conflict"][8] == "site"
    assert abs(table["date_bp"][8] - 900) < 20
    assert "against" not in table["reason"][8]


@pytest.mark.parametrize("measured", [0, 4])
def test_a_genome_exposes_an_intruder_who_was_given_the_range_of_the_phase(measured):
    samples = site(
        [*CEMETERY[:measured], *[3000] * 6], dating_method=["direct"] * measured + ["context"] * 6, date_sd=90
    )
    table = combine_evidence(samples, genomes([3000] * (measured + 5) + [800])).table
    assert table["conflict"].tolist() == ["none"] * (measured + 5) + ["genome"]
    assert table["min_95_bp"].iloc[-1] < 800
    assert (table["min_95_bp"][:-1] > 2750).all()


def test_a_genome_is_found_under_an_id_in_another_letter_case():
    table = combine_evidence(site([None], id=["G0"]), genomes([3000])).table
    assert table["evidence"][0] == "genome"


def test_p_values_allow_for_the_number_tested():
    alone = combine_evidence(site([4300], site=""), genomes([3000])).table
    among_many = combine_evidence(site([4300] + [3000] * 99, site=""), genomes([3000] * 100)).table
    assert (alone["conflict"][0], among_many["conflict"][0]) == ("genome", "none")


def test_a_refused_genome_is_not_used():
    refused = genomes([9000, 9000], status="outside_panel", reason="It is odd.")
    table = combine_evidence(site([3000, None]), refused).table
    assert table[NUMBERS].equals(build_chronology(site([3000, None])).table[NUMBERS])
    assert table["reason"][1] == "Its genome was not used. It is odd."


def test_references_of_the_site_count_once():
    references = SimpleNamespace(
        ids=np.array(["g0.SG", "alias", "named", "near", "namesake", "stranger"], dtype=object),
        dates=np.array([3000.0, 3050, 2960, 3020, 8000, 8000]),
        sds=np.full(6, 35.0),
        direct=np.ones(6, bool),
        site_names=np.array(["Hill", "Hill", "Hill", "Hill (north)", "Hill", "Dale"], dtype=object),
        places=np.array([[50, 10], [50, 10], [np.nan, np.nan], [50.01, 10], [20, 80], [51, 10]]),
    )
    dated = genomes([3000] * 3, status="low_coverage", same_as_reference=["", "alias", ""])
    table = combine_evidence(site([3000, 3050, None], lat=50, lon=10), dated, references).table
    expected = build_chronology(site([3000, 3050, None, 2960, 3020])).table[:3]
    assert table["dated_site_mates"].tolist() == [3, 3, 4]
    assert table[NUMBERS].equals(expected[NUMBERS])


def test_neither_order_nor_threads_change_a_digit():
    rng = np.random.default_rng(1)
    sites = rng.integers(0, 40, 300)
    dates = 1000 + 200 * sites + rng.normal(0, 100, 300)
    kin = [f"g{other}:second" if row % 9 == 0 else "" for row, other in enumerate(rng.integers(0, 300, 300))]
    samples = site(np.where(rng.random(300) < 0.5, dates, np.nan), site=sites, relatives=kin)
    table, curves = genomes(dates + rng.normal(0, 400, 300))
    order = rng.permutation(300)
    with using_threads(1):
        first = combine_evidence(samples, (table, curves))
    with using_threads(2):
        second = combine_evidence(samples.take(order), (table[::-1], curves[::-1]))
    assert second.table.equals(first.table.iloc[order].reset_index(drop=True))
    np.testing.assert_array_equal(second.distribution.mass, first.distribution.mass[order])


def test_a_lone_date_of_another_period_is_also_given_by_itself():
    reasons = build_chronology(site([3950, 3920, 4000, 1400])).table["reason"]
    assert re.search(r"By itself, that date gives 4\d0 CE to 6\d0 CE", reasons[3])
    assert not any("By itself" in reason for reason in reasons[:3])


def test_genomes_need_a_panel(transect):
    with pytest.raises(InputError, match="give both a panel and"):
        build_chronology(transect.samples, genotypes=transect.genotypes)


def test_a_site_mate_is_another_dated_row_of_a_named_site():
    assert not site([3000, None, 2000, None], site=["A", "B", "", ""]).have_dated_site_mates.any()
    assert site([3000, None, None]).have_dated_site_mates.tolist() == [False, True, True]
