"""Splitting groups of profiles into as many clusters as pairwise F-tests can tell apart."""

import numpy as np

from tps_galaxy.ancestry.kmeans import best_kmeans
from tps_galaxy.arrays import Bools, Floats, Ints
from tps_galaxy.work import chunks, parallel_map

_SIGNIFICANCE = 0.05
# Up to this size 100 starts all but always find the same split, so a repeated group is split only once.
_LARGEST_REUSED = 12
_POINTS_PER_TASK = 8192


def split_groups(
    points: Floats,
    *,
    members: Ints,
    groups: Ints,
    first_k: int = 3,
    seed: int = 1,
) -> Ints:
    """Split each group by k-means and pairwise F-tests (Esposito et al. 2018), and number the clusters.

    Entry i puts `points[members[i]]` in group `groups[i]`, so a point may be in many groups. In a group of
    n ≥ 3, k rises from `first_k` to n/2 rounded up, and the last k before the first failure is kept. If that
    leaves none, 2 is tried. Returns each entry's cluster; the numbers rise with those of the groups.

    >>> points = np.array([[0.0], [0.1], [5.0], [5.1]])
    >>> clusters = split_groups(points, members=np.arange(4), groups=np.zeros(4, dtype=int))
    >>> (clusters == clusters[0]).tolist()
    [True, True, False, False]
    """
    # Identical points never part, so they count as one point with a weight.
    distinct, distinct_of = np.unique(points, axis=0, return_inverse=True)
    keys = groups.astype(np.int64) * len(distinct) + distinct_of.ravel()[members]
    keys, slot_of, weights = np.unique(keys, return_inverse=True, return_counts=True)
    group_of, point_of = np.divmod(keys, len(distinct))
    _, firsts, sizes = np.unique(group_of, return_index=True, return_counts=True)

    source = np.arange(len(keys))
    tasks: list[Ints] = []
    for size in np.unique(sizes[sizes > 1])[::-1]:
        slots: Ints = firsts[sizes == size, None] + np.arange(size)
        if size <= _LARGEST_REUSED:
            contents = np.hstack([point_of[slots], weights[slots]])
            _, first, copy_of = np.unique(contents, axis=0, return_index=True, return_inverse=True)
            source[slots] = slots[first[copy_of.ravel()]]
            slots = slots[first]
        tasks += [slots[part] for part in chunks(len(slots), max(1, _POINTS_PER_TASK // size))]

    def split(task: int) -> Ints:
        slots, rng = tasks[task], np.random.default_rng([seed, task])
        return _split_alike(distinct[point_of[slots]], weights[slots].astype(float), first_k, rng)

    labels = np.zeros(len(keys), dtype=int)
    results = parallel_map(split, range(len(tasks)), label="Clustering profiles")
    for found, slots in zip(results, tasks, strict=True):
        labels[slots] = found
    return np.unique(np.repeat(firsts, sizes) + labels[source], return_inverse=True)[1][slot_of]


def cluster_means(values: Floats, clusters: Ints) -> Floats:
    """The mean row of `values` in each cluster. Clusters are numbered from 0 without gaps."""
    sums = np.column_stack([np.bincount(clusters, column) for column in values.T])
    return sums / np.bincount(clusters)[:, None]


def _split_alike(points: Floats, weights: Floats, first_k: int, rng: np.random.Generator) -> Ints:
    """Labels, shape (groups, points), for groups with equally many distinct points."""
    labels = np.zeros(weights.shape, dtype=int)

    def passing(groups: Ints, k: int) -> Ints:
        if len(groups) == 0:
            return groups
        found = best_kmeans(points[groups], weights=weights[groups], k=k, rng=rng)
        passed = _all_pairs_differ(points[groups], weights[groups], found, k)
        labels[groups[passed]] = found[passed]
        return groups[passed]

    sizes = weights.sum(axis=1)
    rising: Ints = np.arange(len(points))
    for k in range(first_k, weights.shape[1] + 1):
        rising = passing(rising[k <= np.ceil(sizes[rising] / 2)], k)
    if first_k > 2:
        passing(np.flatnonzero((sizes >= 3) & ~labels.any(axis=1)), 2)
    return labels


def _all_pairs_differ(points: Floats, weights: Floats, labels: Ints, k: int) -> Bools:
    """Whether F = (n − 2) · SS_between / SS_within, on (1, n − 2) degrees, is significant for every pair."""
    from scipy.special import fdtri

    belongs = (labels[:, None] == np.arange(k)[:, None]) * weights[:, None]
    sizes = belongs.sum(axis=2)
    filled = sizes.all(axis=1)
    sizes = np.maximum(sizes, 1)
    means = belongs @ points / sizes[:, :, None]
    residuals = points - means[np.arange(len(points))[:, None], labels]
    scatter = np.einsum("gkn,gn->gk", belongs, np.einsum("gnd,gnd->gn", residuals, residuals))

    first, second = np.triu_indices(k, 1)
    together = sizes[:, first] + sizes[:, second]
    gaps = means[:, first] - means[:, second]
    between = sizes[:, first] * sizes[:, second] / together * np.einsum("gpd,gpd->gp", gaps, gaps)
    within = scatter[:, first] + scatter[:, second]
    degrees, degrees_of = np.unique(together - 2, return_inverse=True)
    critical = fdtri(1, np.maximum(degrees, 1), 1 - _SIGNIFICANCE)[degrees_of.reshape(together.shape)]
    two_singletons = together == 2
    return filled & (two_singletons | ((together - 2) * between >= critical * within)).all(axis=1)
