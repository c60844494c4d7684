import numpy as np
import pytest

from tests.genotypes.toy import simulate
from tps_galaxy.kinship import comparison
from tps_galaxy.preparation.quality import check_quality
from tps_galaxy.work import using_threads


def test_columns_come_from_the_autosomes():
    toy = simulate(400, 4, diploid=1)
    toy.chrom[:100], toy.calls[100:, 1] = "X", 3
    quality, called = check_quality(toy.genotypes), toy.calls[100:] < 3
    transition = np.isin(toy.first + toy.second, ["AG", "GA", "CT", "TC"])[100:]
    assert quality["snps_called"].tolist() == called.sum(axis=0).tolist()
    assert quality["call_rate"].tolist() == pytest.approx(called.mean(axis=0), abs=1e-5)
    assert quality["ploidy"].fillna(0).tolist() == [1, 0, 1, 2]
    assert quality["transition_share"][0] == pytest.approx(transition[called[:, 0]].mean(), abs=1e-5)
    assert quality["nearest"][1] == ""


def test_second_libraries_are_found_but_children_and_an_isolated_people_are_not(monkeypatch):
    monkeypatch.setattr(comparison, "_TILE_SAMPLES", 8)
    rng = np.random.default_rng(1)
    frequencies = rng.uniform(0.1, 0.9, (8000, 1))
    drifted = rng.beta(1.2 * frequencies, 1.2 * (1 - frequencies))
    alleles = rng.random((2, 8000, 30)) < np.where(np.arange(30) >= 22, drifted, frequencies)
    alleles[..., 17], alleles[..., 20], alleles[0, :, 5] = alleles[..., 0], alleles[..., 1], alleles[0, :, 4]
    calls = 2 * np.where(rng.random((8000, 30)) < 0.5, *alleles)
    calls[:, 20] = alleles[..., 20].sum(axis=0)
    calls[rng.random(calls.shape) < 0.4] = 3
    toy = simulate(8000, 30).but(calls=calls)
    with using_threads(2):
        quality = check_quality(toy.genotypes)
    found = {row: name for row, name in enumerate(quality["likely_duplicate_of"]) if name}
    assert found == {0: "S1_17", 17: "S1_0", 1: "S1_20", 20: "S1_1"}
    assert quality["relative_mismatch"][[0, 4, 9]].tolist() == pytest.approx([0.5, 0.75, 1], abs=0.07)
    with using_threads(1):
        assert quality.equals(check_quality(toy.genotypes))


@pytest.mark.parametrize("sample", [0, 6])
def test_a_pair_alone_is_flagged_only_if_it_is_a_copy(sample):
    toy = simulate(2000)
    for other, flagged in ((sample, ["b", "a"]), (3, ["", ""])):
        pair = toy.samples([sample, other]).but(ids=["a", "b"])
        assert check_quality(pair.genotypes)["likely_duplicate_of"].tolist() == flagged
