import numpy as np
import pandas as pd
import pytest

from tps_galaxy import Genotypes, Samples, simulate_transect
from tps_galaxy.dating.features import ridge
from tps_galaxy.dating.features.scores import Scorer
from tps_galaxy.dating.references import describe_references
from tps_galaxy.genotypes.centring import pooled_frequencies
from tps_galaxy.genotypes.packing import MISSING


def test_scores_agree_with_a_plain_sum_and_are_exact_in_any_batch():
    rng = np.random.default_rng(1)
    calls, weights, frequencies = (
        rng.integers(4, size=(2500, 9)),
        rng.normal(size=(2500, 3)),
        rng.random(2500),
    )
    variants = simulate_transect(1, snps=2500).genotypes.variants
    genotypes = Genotypes.from_calls(calls, ids=list("abcdefghi"), variants=variants)
    scorer = Scorer.from_weights(weights, frequencies, np.arange(3.0))
    scores, _ = scorer.score(genotypes)
    for sample, called in enumerate((calls != MISSING).T):
        total = (calls[called, sample] - 2 * frequencies[called]) @ weights[called]
        plain = np.arange(3) + total * (weights**2).sum(axis=0) / (weights[called] ** 2).sum(axis=0)
        np.testing.assert_allclose(scores[sample], plain, atol=0.15)
        assert (scorer.score(genotypes.take(samples=slice(sample, sample + 1)))[0] == scores[sample]).all()


@pytest.fixture(scope="module")
def data():
    return simulate_transect(150, snps=2000, missing=(0, 0), seed=2)


def fit(genotypes, references, frequencies, targets):
    return ridge.fit_scores(
        genotypes,
        references,
        frequencies=frequencies,
        targets=targets,
        factors=False,
        seed=1,
    )


@pytest.mark.parametrize("most_in_one_fit", [1000, 60])
def test_a_sites_own_targets_have_no_part_in_its_scores(data, monkeypatch, most_in_one_fit):
    monkeypatch.setattr(ridge, "_MOST_IN_ONE_FIT", most_in_one_fit)
    references = describe_references(data.samples, snps=np.full(150, 2000.0))
    frequencies, site = pooled_frequencies(data.genotypes)[0], references.sites == 3
    truth = data.true_date_bp[:, None] / 10_000
    honest, lying = (
        fit(data.genotypes, references, frequencies, targets).held_out
        for targets in (truth, truth + 5 * site[:, None])
    )
    np.testing.assert_allclose(honest[site], lying[site], atol=0.01)
    assert np.abs(honest - lying)[~site].max() > 0.05
    assert np.corrcoef(honest[:, 0], data.true_date_bp)[0, 1] > 0.7


def test_held_out_scores_are_those_of_a_fit_without_the_site(data):
    references = describe_references(data.samples, snps=np.full(150, 2000.0))
    frequencies, site = pooled_frequencies(data.genotypes)[0], references.sites == 3
    truth = data.true_date_bp[:, None] / 1000
    held_out = fit(data.genotypes, references, frequencies, truth).held_out[site]
    rest = references.take(np.flatnonzero(~site))
    scorer = fit(data.genotypes.take(samples=~site), rest, frequencies, truth[~site]).scorer
    np.testing.assert_allclose(scorer.score(data.genotypes.take(samples=site))[0], held_out, atol=0.02)


@pytest.mark.parametrize("most_in_one_fit", [1000, 120])
def test_scores_keep_structure_that_has_nothing_to_do_with_the_targets(monkeypatch, most_in_one_fit):
    monkeypatch.setattr(ridge, "_MOST_IN_ONE_FIT", most_in_one_fit)
    rng, people = np.random.default_rng(1), np.arange(300) % 5
    places = {"lat": 40 + 5 * people[:240] + rng.random(240), "lon": rng.random(240)}
    calls = 2 * (rng.random((3000, 300)) < rng.beta(10, 10, (3000, 5))[:, people])
    ids, variants = [f"S{row}" for row in range(300)], simulate_transect(1, snps=3000).genotypes.variants
    genotypes = Genotypes.from_calls(calls, ids=ids, variants=variants)
    known = genotypes.take(samples=slice(240))
    samples = Samples(pd.DataFrame({"id": known.ids, "date_bp": rng.uniform(1000, 3000, 240), **places}))
    references, frequencies = (
        describe_references(samples, snps=np.full(240, 3000.0)),
        pooled_frequencies(known)[0],
    )
    scores = ridge.fit_scores(known, references, frequencies=frequencies, targets=np.zeros((240, 1)), seed=1)
    assert 4 <= scores.held_out.shape[1] - 1 <= 5
    new = scores.scorer.score(genotypes.take(samples=slice(240, None)))[0]
    centres = np.array([scores.held_out[people[:240] == group].mean(axis=0) for group in range(5)])
    assert list(np.linalg.norm(new[:, None] - centres, axis=2).argmin(axis=1)) == list(people[240:])
    assert np.linalg.norm(new) == pytest.approx(np.linalg.norm(centres[people[240:]]), rel=0.15)
