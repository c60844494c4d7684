import numpy as np

from tests.genotypes.toy import simulate
from tps_galaxy.genotypes.centring import pooled_frequencies
from tps_galaxy.genotypes.counts import allele_counts, count_calls


def test_pseudo_haploid_homozygotes_have_ploidy_one_despite_a_stray_heterozygote():
    toy = simulate(1000, 6)
    toy.calls[0, 0], toy.calls[:, 1] = 1, 3
    counts = count_calls(toy.genotypes)
    assert np.array_equal(counts.called, (toy.calls < 3).sum(axis=0))
    assert np.array_equal(counts.heterozygous, (toy.calls == 1).sum(axis=0))
    assert np.array_equal(pooled_frequencies(toy.genotypes)[1], (toy.calls < 3).sum(axis=1))
    assert counts.ploidy.tolist() == [1, 1, 1, 1, 2, 2]


def test_a_pseudo_haploid_call_is_one_allele_of_evidence():
    toy = simulate(45, 1201, diploid=300, missing=0.02)
    toy.calls[0], toy.calls[1, :9] = 0, 1
    groups, ploidy = np.arange(1201) % 3 - 1, np.repeat([1, 2], [901, 300])
    counted, total = allele_counts(toy.genotypes, groups, ploidy)
    alleles = ploidy * ((toy.calls < 3) & ((toy.calls != 1) | (ploidy == 2)))
    members = groups[:, None] == np.arange(2)
    assert np.array_equal(total, alleles @ members)
    assert np.array_equal(counted, (alleles * toy.calls // 2) @ members)
