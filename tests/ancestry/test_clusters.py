import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans

from tests.dating import plain_published as plain
from tps_galaxy.ancestry.clusters import cluster_means, split_groups
from tps_galaxy.ancestry.kmeans import best_kmeans


def partition(points, **options):
    points = np.asarray(points, dtype=float).reshape(len(points), -1)
    everyone = np.arange(len(points))
    labels = split_groups(points, members=everyone, groups=0 * everyone, **options)
    return sorted(np.flatnonzero(labels == label).tolist() for label in np.unique(labels))


@settings(max_examples=15)
@given(seed=st.integers(0, 10**6), size=st.integers(1, 11), first_k=st.sampled_from([2, 3]))
def test_splits_match_the_plain_version(seed, size, first_k):
    rng = np.random.default_rng(seed)
    points = rng.normal(0, 3, (4, 3))[rng.integers(4, size=size)] + rng.normal(0, 0.5, (size, 3))
    expected = sorted(part.tolist() for part in plain.split(points, np.arange(size), rng, first_k))
    assert partition(points, first_k=first_k) == expected


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([0, 9], [[0, 1]]),
        ([3] * 7, [list(range(7))]),
        ([0, 1, 2], [[0, 1, 2]]),
        ([0, 0, 2], [[0, 1], [2]]),
        ([0, 0, 0, 10, 30], [[0, 1, 2], [3], [4]]),
        ([0, 0, 0, 1, 1, 1], [[0, 1, 2], [3, 4, 5]]),
    ],
    ids=["two", "identical", "no gap", "no scatter", "two singletons", "three fails, so two"],
)
def test_edge_cases(points, expected):
    assert partition(points) == expected


@plain.one_thread
def test_kmeans_is_as_good_as_scikit_learns():
    rng = np.random.default_rng(1)
    points, weights = rng.dirichlet(np.ones(8), (6, 60)), rng.integers(1, 4, (6, 60))
    ratios = []
    for group, counts, labels in zip(
        points, weights, best_kmeans(points, weights=weights, k=6, rng=rng), strict=True
    ):
        peer = KMeans(6, init="random", n_init=100, random_state=1).fit(group, sample_weight=counts)
        group, labels = np.repeat(group, counts, axis=0), np.repeat(labels, counts)
        ratios.append(((group - cluster_means(group, labels)[labels]) ** 2).sum() / peer.inertia_)
    assert np.mean(ratios) < 1.02


def test_groups_that_share_points_are_split_apart_from_each_other():
    points = np.array([[0.0], [0.1], [5.0], [5.1], [9.0]])
    members, groups = np.array([0, 1, 2, 3, 3, 2, 1, 0, 4]), np.array([7, 7, 7, 7, 2, 2, 2, 2, 5])
    clusters = split_groups(points, members=members, groups=groups)
    assert members[clusters == 2].tolist() == [4]
    assert {tuple(sorted(members[clusters == cluster])) for cluster in (0, 1, 3, 4)} == {(0, 1), (2, 3)}
