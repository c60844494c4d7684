import numpy as np
import pytest

from tests.ancestry.reference import simulate_admixed
from tps_galaxy import InputError, fit_ancestry, model_ancestry, sweep_ancestry


@pytest.fixture(scope="module")
def genotypes():
    return simulate_admixed(50, diploids=70, snps=1200, k=3, fst=0.2).genotypes


def test_a_sweep_reaches_each_single_fit_and_keeps_components_in_place(genotypes):
    four, two, three = sweep_ancestry(genotypes, ks=[4, 2, 3])
    assert two.log_likelihood < three.log_likelihood < four.log_likelihood
    assert three.log_likelihood == pytest.approx(fit_ancestry(genotypes, k=3).log_likelihood, abs=0.5)
    overlap = three.profiles.shares.T @ four.profiles.shares
    assert overlap.argmax(axis=1).tolist() == [0, 1, 2]


def test_cross_validation_finds_the_true_k(genotypes):
    models = model_ancestry(genotypes, k=1, k_max=5)
    assert models.summary["chosen"].tolist() == ["no", "no", "yes", "no", "no"]
    assert models.chosen is models.fits[2]


def test_one_k_is_not_cross_validated_unless_asked(genotypes):
    assert np.isnan(model_ancestry(genotypes, k=2).summary["cv_error"]).all()
    assert 0.4 < model_ancestry(genotypes, k=2, cv_folds=2).summary["cv_error"][0] < 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 3, "k_max": 2}, "below the smallest"),
        ({"k": 3, "cv_folds": 1}, "2 to 100 folds"),
        ({"supervise": "population"}, "needs a sample table"),
    ],
)
def test_refusals(genotypes, options, message):
    with pytest.raises(InputError, match=message):
        model_ancestry(genotypes, **options)
