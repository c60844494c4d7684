import numpy as np
import pytest

from tps_galaxy.dating.forest import grow_forest

SITES = np.arange(120) // 3


@pytest.fixture(scope="module")
def grown():
    rng = np.random.default_rng(1)
    features, weights = rng.random((120, 3)), rng.uniform(0.2, 1, 120)
    return (
        grow_forest(features, targets=features[:, :1], weights=weights, sites=SITES, seed=1),
        features,
        weights,
    )


def test_votes_are_those_of_the_leaves_that_scikit_learn_found(grown):
    forest, features, weights = grown
    for sample in (0, 50):
        trees = np.flatnonzero(forest.leaves[:, sample] >= 0)
        mates = (forest.leaves[trees] == forest.leaves[trees, sample, None]) * weights
        only = type(forest)(
            *(getattr(forest, name)[trees] for name in ("feature", "threshold", "right", "leaves"))
        )
        votes = only.votes(features[[sample]], weights=weights, held_out=np.array([-1]))
        np.testing.assert_allclose(votes[0], (mates / mates.sum(axis=1, keepdims=True)).sum(axis=0))


def test_a_held_out_site_has_no_vote(grown):
    forest, features, weights = grown
    votes = forest.votes(features, weights=weights, held_out=np.arange(120))
    assert not votes[SITES[:, None] == SITES].any()
    assert np.corrcoef(votes @ features[:, 0] / votes.sum(axis=1), features[:, 0])[0, 1] > 0.9
