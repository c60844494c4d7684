"""The published method, step by step, on scikit-learn's KMeans: the reference for tests and benchmarks."""

import math
from itertools import combinations

import numpy as np
from scipy import stats
from sklearn.cluster import KMeans
from threadpoolctl import ThreadpoolController

# On groups this small, scikit-learn is fastest on one thread.
one_thread = ThreadpoolController().wrap(limits=1)


def differ(first, second):
    both = np.vstack([first, second])
    if len(np.unique(both, axis=0)) == 1:
        return False
    within = sum(((part - part.mean(axis=0)) ** 2).sum() for part in (first, second))
    between = ((both - both.mean(axis=0)) ** 2).sum() - within
    return within == 0 or stats.f.sf((len(both) - 2) * between / within, 1, len(both) - 2) <= 0.05


@one_thread
def try_k(points, k, rng):
    if k > len(np.unique(points, axis=0)):
        return None
    labels = KMeans(k, init="random", n_init=100, tol=0, random_state=rng.integers(2**31)).fit(points).labels_
    clusters = [points[labels == label] for label in range(k)]
    return labels if all(differ(*pair) for pair in combinations(clusters, 2)) else None


def split(points, members, rng, first_k=3):
    """The members' clusters, as arrays of members."""
    if len(members) < 3:
        return [members]
    labels = None
    for k in range(first_k, math.ceil(len(members) / 2) + 1):
        found = try_k(points[members], k, rng)
        if found is None:
            break
        labels = found
    if labels is None:
        labels = try_k(points[members], 2, rng)
    return [members] if labels is None else [members[labels == label] for label in np.unique(labels)]


def one_run(shares, dates, errors, run_size, rng):
    """A run's temporal populations: their profiles, dates and errors."""
    bins = np.floor(dates / 500 + 0.5)
    held = np.concatenate([rng.permutation(np.flatnonzero(bins == name))[:2] for name in np.unique(bins)])
    others = rng.permutation(np.setdiff1d(np.arange(len(dates)), held))
    held = np.concatenate([held, others[: max(0, run_size - len(held))]])
    groups = [held[bins[held] == name] for name in np.unique(bins)]
    for _ in range(2):
        groups = [part for group in groups for part in split(shares, group, rng) if len(part) > 1]
    return (
        np.array([shares[group].mean(axis=0) for group in groups]),
        np.array([dates[group].mean() for group in groups]),
        np.array([np.sqrt((errors[group] ** 2).sum()) / len(group) for group in groups]),
    )


def date(profile, runs):
    """A sample's date, the runs' standard deviation, and its mean distance to the nearest population."""
    found = []
    for centres, dates, errors in runs:
        distances = np.linalg.norm(centres - profile, axis=1)
        nearest = np.argsort(distances)[: 1 if distances.min() == 0 else 3]
        weights = np.ones(1) if distances.min() == 0 else 1 / distances[nearest]
        weights /= weights.sum()
        found.append((weights @ dates[nearest], ((weights * errors[nearest]) ** 2).sum(), distances.min()))
    dates, variances, distances = np.array(found).T
    mean = np.average(dates, weights=1 / variances)
    return mean, np.sqrt(np.average((dates - mean) ** 2, weights=1 / variances)), distances.mean()


def simulate_references(count, *, components=8, years=(1000, 10_000), seed=1):
    """Simulated profiles whose components take turns over time, with their dates and date errors."""
    rng = np.random.default_rng(seed)
    age = rng.beta(2.5, 3.5, count)
    weights = 0.1 + 6 * np.exp(-(((age[:, None] - np.linspace(0, 1, components)) / 0.15) ** 2))
    shares = rng.gamma(weights)
    dates = (years[0] + age * (years[1] - years[0])).round()
    return (shares / shares.sum(axis=1, keepdims=True)).round(6), dates, rng.uniform(20, 120, count)
