import logging
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ancestry.reference import plain_log_likelihood, plain_shares, simulate_admixed
from tps_galaxy import Components, Genotypes, InputError, project
from tps_galaxy.ancestry.likelihood import bounded_frequencies
from tps_galaxy.ancestry.shares import best_shares
from tps_galaxy.genotypes.packing import MISSING


@pytest.fixture(scope="module")
def truth():
    return simulate_admixed(70, diploids=30, snps=17_000, k=5, missing=(0.05, 0.99))


def shares_of(truth, calls, frequencies):
    variants = truth.components.variants.take(slice(len(calls)))
    genotypes = Genotypes.from_calls(calls, ids=truth.genotypes.ids[: calls.shape[1]], variants=variants)
    names = tuple(f"c{number}" for number in range(frequencies.shape[1]))
    return project(genotypes, components=Components(variants, names, frequencies), threads=1)


def test_shares_match_a_plain_optimiser(truth):
    profiles, calls = project(truth.genotypes, components=truth.components), truth.genotypes.unpacked()
    for sample in range(0, 100, 9):
        expected = plain_shares(calls[:, sample], truth.components.frequencies)
        assert profiles.shares[sample] == pytest.approx(expected, abs=5e-4)
    assert (profiles.snps_used == (calls != MISSING).sum(axis=0)).all()
    assert profiles.components_id == truth.components.fingerprint()


@pytest.mark.parametrize("snps", [20, 616, 17_000])
def test_a_sample_gets_the_same_bits_in_any_company(truth, snps):
    frequencies = bounded_frequencies(truth.components.frequencies[:snps])

    def unrounded(samples):
        genotypes = truth.genotypes.take(snps=slice(snps), samples=samples)
        return best_shares(genotypes.packed(), frequencies, heterozygous=samples >= 70)

    together = unrounded(np.arange(100))
    shuffled = np.random.default_rng(1).permutation(100)
    for samples in (shuffled, shuffled[:37], np.array([3]), np.array([99])):
        assert np.array_equal(unrounded(samples), together[samples])


def test_threads_change_nothing(truth):
    one, three = (project(truth.genotypes, components=truth.components, threads=n) for n in (1, 3))
    assert np.array_equal(one.shares, three.shares)


@given(
    seed=st.integers(0, 10**6),
    snps=st.sampled_from([1, 3, 20, 600]),
    k=st.sampled_from([1, 2, 3, 8, 30]),
    extreme=st.sampled_from([0, 0.3, 1]),
)
def test_no_shares_are_likelier_even_with_fixed_alleles(truth, seed, snps, k, extreme):
    rng = np.random.default_rng(seed)
    frequencies = rng.random((snps, k)).round(6)
    frequencies = np.where(rng.random((snps, k)) < extreme, frequencies.round(), frequencies)
    calls = rng.binomial(2, (frequencies @ rng.dirichlet(np.full(k, 0.1), 4).T).clip(0, 1))
    calls[:, :2] = 2 * (calls[:, :2] > 0)
    shares = shares_of(truth, calls, frequencies).shares
    assert shares.min() >= 0
    assert shares.sum(axis=1) == pytest.approx(1, abs=2e-5)
    for sample in range(4):
        rival = plain_shares(calls[:, sample], frequencies)
        ours, theirs = (
            plain_log_likelihood(calls[:, [sample]], frequencies, own[None])
            for own in (shares[sample], rival)
        )
        assert ours > theirs - 0.05


def test_identical_components_split_their_share_evenly(truth):
    calls, frequencies = truth.genotypes.unpacked(slice(2000)), truth.components.frequencies[:2000]
    single = shares_of(truth, calls, frequencies).shares
    double = shares_of(truth, calls, frequencies[:, [0, 0, 1, 2, 3, 4]]).shares
    assert double[:, 0] == pytest.approx(single[:, 0] / 2, abs=2e-3)
    assert double[:, 1] == pytest.approx(single[:, 0] / 2, abs=2e-3)


def test_a_sample_without_calls_has_no_shares(truth):
    calls = np.column_stack([np.full(20, MISSING), np.full(20, 2)])
    profiles = shares_of(truth, calls, truth.components.frequencies[:20])
    assert np.isnan(profiles.shares).tolist() == [[True] * 5, [False] * 5]
    assert profiles.snps_used.tolist() == [0, 20]


def test_no_samples_give_no_rows(truth):
    assert project(truth.genotypes.take(samples=slice(0)), components=truth.components).shares.shape == (0, 5)


def test_swapped_alleles_change_nothing_and_ploidy_is_noted(truth, caplog):
    own = truth.genotypes.variants
    swapped = replace(own, counted_allele=own.other_allele, other_allele=own.counted_allele)
    calls = np.array([2, 1, 0, MISSING])[truth.genotypes.unpacked()]
    with caplog.at_level(logging.INFO):
        expected = project(truth.genotypes, components=truth.components)
        assert not caplog.text
        genotypes = Genotypes.from_calls(calls, ids=truth.genotypes.ids, variants=swapped)
        assert np.array_equal(project(genotypes, components=truth.components).shares, expected.shares)
    assert "70 pseudo-haploid; 30 diploid ('SIM00071'" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [({"engine": "x"}, "choose from builtin, admixture"), ({"against": "synthetic"}, "needs the admixture")],
)
def test_refusals(truth, options, message):
    with pytest.raises(InputError, match=message):
        project(truth.genotypes, components=truth.components, **options)
