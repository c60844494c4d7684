from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.markers.labelled import draw, drifted, labelled
from tps_galaxy import evaluate_aims, select_aims
from tps_galaxy.genotypes.packing import MISSING
from tps_galaxy.markers.aims.classify import CLASSIFIERS, classify_samples
from tps_galaxy.markers.aims.likelihood import log_likelihoods


@pytest.fixture(scope="module")
def world():
    """References of A, B and C, and queries of those, of the stranger D, and without calls."""
    rng = np.random.default_rng(1)
    calls, truth = draw(rng, drifted(rng, 8000, [0.05] * 4), 30, missing=0.3)
    calls[:, -1] = MISSING
    reference = (np.arange(120) % 30 < 20) & (truth != "D")
    genotypes, samples = labelled(calls, np.where(reference, truth, ""))
    options = {"references": genotypes.take(samples=reference), "samples": samples}
    return genotypes.take(samples=~reference), truth[~reference], options


def test_likelihood_assigns_members_and_turns_strangers_away(world):
    queries, truth, options = world
    table = classify_samples(queries, **options)
    assert table["id"].tolist() == queries.ids.tolist()
    assert table["status"].tolist() == ["ok"] * 30 + ["none_of_these"] * 29 + ["low_coverage"]
    assert table["population"].tolist() == [*truth[:30], *[""] * 30]
    probabilities = table.filter(like="probability:")
    assert probabilities[:30].sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-3)
    assert probabilities[30:].isna().all(axis=None)


def test_profile_classifier_assigns_members(world):
    queries, truth, options = world
    table = classify_samples(queries, method="profile", k=3, threads=1, **options)
    assert table["population"][:30].tolist() == truth[:30].tolist()
    assert table["status"].iloc[-1] == "low_coverage"


def test_few_markers_give_honest_doubt(world):
    queries, truth, options = world
    markers = queries.variants.take(slice(45))
    table = classify_samples(queries.take(snps=slice(45)), markers=markers, **options)[:30]
    assert (table["status"] == "ambiguous").sum() >= 10
    assert table["probability"].mean() == pytest.approx((table["population"] == truth[:30]).mean(), abs=0.2)


@pytest.mark.parametrize("method", CLASSIFIERS)
def test_a_result_does_not_depend_on_the_batch(world, method):
    queries, _, options = world
    whole = classify_samples(queries, method=method, k=2, **options)
    alone = classify_samples(queries.take(samples=np.array([12])), method=method, k=2, threads=1, **options)
    pd.testing.assert_frame_equal(alone, whole[12:13].reset_index(drop=True))


def test_references_are_classified_without_their_site():
    rng = np.random.default_rng(2)
    calls, sites = draw(rng, drifted(rng, 1000, [0.1] * 24), 4)
    genotypes, samples = labelled(calls, np.repeat(["X", "Y"], 48), site=sites)
    table = classify_samples(genotypes, samples=samples)
    assert (table["nearest_population"] == table["stated_population"]).mean() < 0.75
    assert (table["status"] == "ok").mean() < 0.3


def test_a_pseudo_haploid_call_is_one_allele_of_evidence():
    genotypes, _ = labelled([[2, 2, 1], [0, MISSING, 0]], "AAA")
    frequencies = {0: np.array([[0.8], [0.4]])}
    likelihoods, alleles = log_likelihoods(genotypes, np.array([1, 2, 2]), np.zeros(3, int), frequencies)
    assert np.exp(likelihoods[:, 0]) == pytest.approx([0.8 * 0.6, 0.8**2, 0.8 * 0.2 * 0.6**2])
    assert alleles.tolist() == [2, 2, 4]


@pytest.mark.parametrize("method", CLASSIFIERS)
def test_a_reference_from_its_populations_only_site_is_not_assigned(method):
    rng = np.random.default_rng(3)
    genotypes, samples = labelled(*draw(rng, drifted(rng, 300, [0.2] * 3), 4), site=list("abcdefghiiii"))
    table = classify_samples(genotypes, samples=samples, method=method, k=2)
    assert (table["status"] == "only_site").tolist() == [False] * 8 + [True] * 4
    assert set(table["population"][8:]) == {""}


@pytest.fixture(scope="module")
def lopsided():
    """Four populations, of which A is nearly all from one site."""
    rng = np.random.default_rng(4)
    calls, labels = draw(rng, drifted(rng, 6000, [0.03] * 4), 20, ploidy=2)
    return labelled(calls, labels, site=[*[0] * 19, *range(1, 62)])


def test_members_are_not_rejected_on_their_own_markers_and_evaluate_agrees(lopsided):
    genotypes, samples = lopsided
    chosen = select_aims(genotypes, samples=samples, count=200)["snp"]
    markers = genotypes.variants.take(np.isin(genotypes.variants.snp, chosen))
    table = classify_samples(genotypes, samples=samples, markers=markers).set_index("id")
    assert (table["status"] == "none_of_these").sum() <= 1
    found = evaluate_aims(genotypes, samples=samples, marker_sets={"own": markers}, k=2)
    predicted = found.predictions.query("set == 'own'").set_index("id")["by_likelihood"]
    assert predicted.to_dict() == table["nearest_population"].to_dict()


@pytest.mark.parametrize("snps", [slice(None), slice(None, None, 40)])
def test_references_are_known_under_other_ids(lopsided, snps):
    genotypes, samples = lopsided
    options = {"samples": samples, "markers": genotypes.variants.take(snps)}
    renamed = replace(genotypes.take(snps=snps), ids=genotypes.ids[::-1])
    own, other = (
        classify_samples(genotypes, **options),
        classify_samples(renamed, references=genotypes, **options),
    )
    assert other["same_as_reference"].tolist() == genotypes.ids.tolist()
    pd.testing.assert_frame_equal(other.drop(columns="id"), own.drop(columns="id"))


def test_strangers_inherit_nothing_from_a_references_id(world):
    queries, _, options = world
    strangers = queries.take(samples=slice(25, 59))
    own = classify_samples(strangers, **options)
    borrowed = classify_samples(replace(strangers, ids=options["references"].ids[:34]), **options)
    assert set(borrowed["stated_population"]) == {""}
    pd.testing.assert_frame_equal(borrowed.drop(columns="id"), own.drop(columns="id"))


def test_a_copy_at_another_site_does_not_vouch_for_a_reference():
    rng = np.random.default_rng(5)
    calls, _ = draw(rng, drifted(rng, 1000, [0.02]), 40)
    genotypes, samples = labelled(np.tile(calls, 2), "XY" * 40)
    table = classify_samples(genotypes, samples=samples)
    assert (table["nearest_population"] == table["stated_population"]).mean() < 0.75


def test_a_mislabelled_stranger_among_the_references_is_turned_away():
    rng = np.random.default_rng(6)
    calls, labels = draw(rng, drifted(rng, 8000, [0.05] * 3), 10)
    genotypes, samples = labelled(calls[:, :21], [*labels[:20], "A"])
    assert classify_samples(genotypes, samples=samples)["status"].tolist() == ["ok"] * 20 + ["none_of_these"]
