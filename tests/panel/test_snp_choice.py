import logging
from dataclasses import replace

import numpy as np
import pytest

from tests.panel.assays import as_captured, assays_by_period
from tps_galaxy import Genotypes, simulate_transect
from tps_galaxy.genotypes.centring import FRACTION, weighted_sums
from tps_galaxy.genotypes.packing import CALLED, MISSING
from tps_galaxy.panel.snp_choice import choose_snps

SNPS = 3000


@pytest.fixture(scope="module")
def data():
    data = simulate_transect(1500, snps=SNPS, missing=(0.05, 0.5), selected_share=0.05, site_fst=0.02)
    return replace(data, samples=assays_by_period(data.samples, np.random.default_rng(1)))


def test_snps_that_tell_assays_apart_are_left_out_and_counted(data, caplog):
    rng = np.random.default_rng(2)
    bias = rng.choice([-0.9, 0, 0.9], SNPS, p=[0.05, 0.9, 0.05])
    genotypes = as_captured(data.genotypes, data.samples.text("assay") == "1240k", bias, rng)
    with caplog.at_level(logging.INFO, "tps_galaxy"):
        kept = np.isin(np.arange(SNPS), choose_snps(genotypes, data.samples))
    assert kept[bias != 0].mean() < 0.15
    assert kept[bias == 0].mean() > 0.8
    assert f"Left out {(~kept).sum():,} SNPs for telling assays apart" in caplog.text


def test_change_over_time_is_not_taken_for_an_assays_bias(data):
    kept = np.isin(np.arange(SNPS), choose_snps(data.genotypes, data.samples))
    assert kept.mean() > 0.95
    assert kept[data.selected].mean() > 0.9


def test_assays_that_never_meet_cannot_be_compared(data, caplog):
    assay = np.where(data.samples.numbers("lat") > 50, "shotgun", "1240k")
    samples = replace(data.samples, table=data.samples.table.assign(assay=assay))
    with caplog.at_level(logging.INFO, "tps_galaxy"):
        assert len(choose_snps(data.genotypes, samples)) == SNPS
    assert "dates may depend on the assay" in caplog.text


def test_the_snps_that_both_assays_call_come_first_even_if_one_assay_is_rare(data):
    rng = np.random.default_rng(3)
    shotgun, kind = rng.random(1500) < 0.05, np.arange(SNPS) % 4
    calls = data.genotypes.unpacked()
    calls[
        ((kind == 0)[:, None] & shotgun | (kind == 1)[:, None] & ~shotgun) & (rng.random(calls.shape) < 0.7)
    ] = MISSING
    calls[kind == 2] = 0
    genotypes = Genotypes.from_calls(calls, ids=data.genotypes.ids, variants=data.genotypes.variants)
    table = data.samples.table.assign(assay=np.where(shotgun, "shotgun", "1240k"))
    chosen = choose_snps(genotypes, replace(data.samples, table=table), most=500)
    assert (len(chosen), set(kind[chosen])) == (500, {3})
    assert (np.diff(chosen) > 0).all()


def test_without_assays_dates_play_no_part_and_a_small_set_stays_whole(data):
    table = data.samples.table.assign(assay="")
    shuffled = table.assign(date_bp=table["date_bp"].to_numpy()[::-1])
    first, second = (
        choose_snps(data.genotypes, replace(data.samples, table=t), most=900) for t in (table, shuffled)
    )
    assert first.tolist() == second.tolist()
    assert len(choose_snps(data.genotypes, replace(data.samples, table=table))) == SNPS


def test_weighted_sums_agree_with_a_plain_sum(data):
    weights = np.random.default_rng(4).random((3, 1500)) * (np.arange(1500) % 7 > 0)
    calls = data.genotypes.unpacked().T
    plain = [weights @ (calls != MISSING), weights @ np.where(calls == MISSING, 0, calls / 2)]
    np.testing.assert_allclose(weighted_sums(data.genotypes, weights, [CALLED, FRACTION]), plain, rtol=1e-4)
