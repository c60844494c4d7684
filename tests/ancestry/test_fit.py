import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ancestry.reference import plain_em, plain_log_likelihood, rmse, simulate_admixed
from tps_galaxy import Genotypes, InputError, fit_ancestry, project
from tps_galaxy.ancestry.fitting.ascent import Ascent
from tps_galaxy.ancestry.fitting.cohort import log_likelihood
from tps_galaxy.ancestry.fitting.frequencies import estimate_frequencies, frequencies_by_fold
from tps_galaxy.ancestry.fitting.search import Search
from tps_galaxy.genotypes.packing import MISSING

PLOIDY = np.repeat([1, 2], [60, 30])


@pytest.fixture(scope="module")
def truth():
    return simulate_admixed(60, diploids=30, snps=800, k=3, fst=0.2)


def with_calls(truth, calls):
    variants = truth.genotypes.variants.take(slice(len(calls)))
    return Genotypes.from_calls(calls, ids=truth.genotypes.ids[: calls.shape[1]], variants=variants)


@pytest.mark.parametrize(("ploidy", "alleles"), [("auto", PLOIDY), ("diploid", 2), ("haploid", 1)])
def test_the_fit_is_as_likely_as_plain_em_from_the_truth(truth, ploidy, alleles):
    fit, calls = fit_ancestry(truth.genotypes, k=3, ploidy=ploidy), truth.genotypes.unpacked()
    frequencies, shares = plain_em(
        calls, truth.components.frequencies, truth.shares, ploidy=alleles, rounds=400
    )
    scored = plain_log_likelihood(calls, fit.components.frequencies, fit.profiles.shares, alleles)
    assert fit.log_likelihood == pytest.approx(scored, abs=0.05)
    assert fit.log_likelihood > plain_log_likelihood(calls, frequencies, shares, alleles) - 0.1
    assert rmse(fit.profiles.shares, shares) < 0.02


def test_profiles_are_the_projection_on_the_components(truth):
    fit = fit_ancestry(truth.genotypes, k=3)
    projected = project(truth.genotypes, components=fit.components)
    assert projected.shares == pytest.approx(fit.profiles.shares, abs=1e-3)
    assert projected.components_id == fit.profiles.components_id


def test_a_large_fit_is_right_and_the_same_on_any_threads():
    large = simulate_admixed(20, diploids=20, snps=50_000, k=2)
    one, three = (fit_ancestry(large.genotypes, k=2, threads=threads) for threads in (1, 3))
    assert np.array_equal(one.components.frequencies, three.components.frequencies)
    assert np.array_equal(one.profiles.shares, three.profiles.shares)
    assert rmse(one.profiles.shares, large.shares) < 0.12


def test_counting_one_allele_comes_nearer_the_truth():
    mixed = simulate_admixed(60, diploids=50, snps=6000, k=4, missing=(0.05, 0.9))
    auto, diploid = (fit_ancestry(mixed.genotypes, k=4, ploidy=ploidy) for ploidy in ("auto", "diploid"))
    assert rmse(auto.profiles.shares, mixed.shares) < rmse(diploid.profiles.shares, mixed.shares)


def test_more_starts_find_a_better_optimum_among_many(truth):
    noise = with_calls(truth, np.random.default_rng(3).choice([0, 2], (150, 60)))
    one, several = (fit_ancestry(noise, k=4, starts=starts).log_likelihood for starts in (1, 8))
    assert several > one + 1


def test_a_start_keeps_its_names_and_order(truth):
    fit = fit_ancestry(truth.genotypes, k=3, start=truth.components)
    assert fit.profiles.names == truth.components.names
    assert np.abs(fit.profiles.shares - truth.shares).mean() < 0.06


def test_supervised_fit_matches_plain_em(truth):
    top, sure = truth.shares.argmax(axis=1), truth.shares.max(axis=1) > 0.8
    labels = np.where(sure, np.array(["a", "b", "c"])[top], "")
    fit = fit_ancestry(truth.genotypes, labels=labels)
    assert fit.profiles.names == tuple(dict.fromkeys(labels[sure]))
    shares = fit.profiles.shares[:, np.argsort(fit.profiles.names)]
    start = np.where(sure[:, None], np.eye(3)[top], 1 / 3)
    calls, frequencies = truth.genotypes.unpacked(), truth.components.frequencies
    expected = plain_em(calls, frequencies, start, ploidy=PLOIDY, rounds=1500, free=~sure)[1]
    assert (shares[sure] == start[sure]).all()
    assert shares == pytest.approx(expected, abs=0.01)


def test_frequencies_for_fixed_shares_match_plain_em(truth):
    shares = np.where(np.arange(90)[:, None] < 10, np.nan, truth.shares)
    calls, start = truth.genotypes.unpacked()[:, 10:], truth.components.frequencies
    expected = plain_em(calls, start, shares[10:], ploidy=PLOIDY[10:], rounds=400, free=slice(0))[0]
    for guess in (None, start):
        assert estimate_frequencies(truth.genotypes, shares, start=guess) == pytest.approx(expected, abs=0.01)


def test_snps_and_samples_without_calls_change_nothing_else(truth):
    calls = truth.genotypes.unpacked()
    calls[-5:], calls[:, -1] = MISSING, MISSING
    fit, clean = (fit_ancestry(with_calls(truth, own), k=3) for own in (calls, calls[:-5, :-1]))
    assert np.isnan(fit.profiles.shares[-1]).all()
    assert (fit.components.frequencies[-5:] == 0.5).all()
    assert rmse(fit.profiles.shares[:-1], clean.profiles.shares) < 0.005


@given(
    seed=st.integers(0, 10**6),
    snps=st.sampled_from([1, 2, 30]),
    samples=st.sampled_from([1, 2, 5, 40]),
    k=st.sampled_from([1, 2, 5, 12]),
    kinds=st.sampled_from([(0,), (1,), (0, 2), (0, 1, 2, MISSING), (0, 2, MISSING, MISSING, MISSING)]),
)
def test_degenerate_data_fit_no_worse_than_one_component(truth, seed, snps, samples, k, kinds):
    calls = np.random.default_rng(seed).choice(kinds, (snps, samples))
    calls[0] = kinds[0]
    fit, pooled = (fit_ancestry(with_calls(truth, calls), k=size) for size in (min(k, samples), 1))
    assert fit.profiles.shares.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert fit.log_likelihood > pooled.log_likelihood - 0.05


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give the number of components"),
        ({"k": 51}, "must be 1 to 50"),
        ({"k": 5}, "5 components need as many samples with calls; it has 3"),
        ({"k": 2, "starts": 0}, "starts must be at least 1"),
        ({"k": 2, "ploidy": "x"}, "choose from auto, diploid, haploid"),
        ({"labels": ["a", "a", "", ""]}, "two or more labels"),
        ({"labels": ["a", "b"]}, "2 labels for 4 samples"),
        ({"labels": ["a", "b", "", ""], "k": 3}, "there are 2 labels"),
        ({"labels": ["a", "b", "", "c"]}, "no sample labelled 'c' has any call"),
        ({"labels": ["a", "id", "", ""]}, "'id' is a column"),
    ],
)
def test_refusals(truth, options, message):
    with pytest.raises(InputError, match=message):
        fit_ancestry(with_calls(truth, np.array([[0, 2, 2, MISSING]] * 9)), **options)


def test_no_calls_at_all_are_refused(truth):
    with pytest.raises(InputError, match="no calls to fit"):
        fit_ancestry(with_calls(truth, np.full((9, 4), MISSING)), k=2)


def test_each_folds_frequencies_are_those_of_a_tight_fit_without_it():
    truth = simulate_admixed(150, diploids=20, snps=5000, k=3)
    folds, shares = np.arange(170) % 4 - 1, truth.shares.copy()
    shares[:5] = np.nan
    found = frequencies_by_fold(truth.genotypes, shares, folds=folds)
    assert len(found) == 4
    for fold, frequencies in zip((9, 0, 1, 2), found, strict=True):
        kept = (folds != fold) & (np.arange(170) >= 5)
        search = Search(truth.genotypes.take(samples=kept), starts=1, ploidy="auto", engine="builtin", seed=1)
        tight = Ascent(search.cohort, shares[kept], fixed=kept[kept]).finish()
        lost = tight.log_likelihood() - log_likelihood(search.cohort, frequencies, shares[kept])
        assert lost / 5000 < 0.002
        assert np.sqrt(np.mean((frequencies - tight.frequencies) ** 2)) < 0.003
