"""Lloyd's k-means on many small groups at once, with all their starts side by side."""

from itertools import combinations
from math import comb

import numpy as np

from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.work import chunks

_RUNS, _MOST_STEPS = 100, 100
_DISTANCES_AT_ONCE = 1 << 19


def best_kmeans(points: Floats, *, weights: Floats, k: int, rng: np.random.Generator) -> Ints:
    """Label each group's points by the best of 100 runs of k-means (Lloyd 1982) from random members.

    `points` has shape (groups, members, dimensions); `weights` and the result have shape (groups, members).
    A group's members must differ from each other. Where there are no more than 100 starts, all are tried.
    """
    groups, size, _ = points.shape
    if comb(size, k) <= _RUNS:
        starts = np.array(list(combinations(range(size), k)))
    else:
        starts = rng.random((_RUNS, size)).argsort(axis=1)[:, :k]
    # The groups share one table of starts, and each reads it through a shuffle of its own.
    shuffles = rng.random((groups, size)).argsort(axis=1)
    batches = chunks(groups, max(1, _DISTANCES_AT_ONCE // (size * starts.size)))
    return np.vstack([kmeans(points[rows], weights[rows], shuffles[rows][:, starts]) for rows in batches])


def spread_members(points: Floats, k: int, rng: np.random.Generator) -> list[int]:
    """The start of k-means++ (Arthur and Vassilvitskii 2007): far points are likelier to be drawn."""
    members = [int(rng.integers(len(points)))]
    while len(members) < k:
        odds = np.square(points[:, None] - points[members]).sum(axis=2).min(axis=1) + 1e-12
        members.append(rng.choice(len(points), p=odds / odds.sum()))
    return members


def kmeans(points: Floats, weights: Floats, starts: Ints) -> Ints:
    """Labels from each group's best start. `starts` holds members, in shape (groups, starts, k)."""
    centred = points - points.mean(axis=1, keepdims=True)
    lifted = np.concatenate([centred, np.ones((*weights.shape, 1))], axis=2).astype(np.float32)
    centres = _best_centres(lifted, (lifted * weights[:, :, None]).astype(np.float32), starts)
    return ((centres**2).sum(axis=2)[:, None] - 2 * centred @ centres.transpose(0, 2, 1)).argmin(axis=2)


def _best_centres(lifted: Floats, weighted: Floats, starts: Ints) -> Floats:
    """The centres, shape (groups, k, dimensions), that each group's best start converges to.

    Points end in a 1 and centres in −|c|²/2. One product then ranks the centres by nearness, and a
    second gives the clusters' sums and sizes. `centres` has shape (dimensions + 1, k, groups, starts).
    """
    groups, size, width = lifted.shape
    rows = np.arange(groups)[:, None]
    members = (starts + size * rows[:, :, None]).transpose(2, 0, 1)
    centres = lifted.reshape(-1, width).T.take(members, axis=1)
    _close_centres(centres)
    summing = np.ascontiguousarray(weighted.transpose(0, 2, 1))
    for _ in range(_MOST_STEPS):
        nearness = lifted @ centres.transpose(1, 2, 0, 3)
        nearest = nearness.max(axis=0)
        fit = (summing[:, -1:] @ nearest)[:, 0]
        belongs = np.equal(nearness, nearest, out=nearness)
        moved = np.empty_like(centres)
        np.matmul(summing, belongs, out=moved.transpose(1, 2, 0, 3))
        _close_centres(moved)
        wanted = (moved[-1] != centres[-1]).any(axis=0)
        centres, best = moved, fit.argmax(axis=1)
        if not wanted.any():
            break
        # Of the starts that have come to rest, only a group's leader can still win.
        wanted[rows[:, 0], best] = True
        needed, held = wanted.sum(axis=1).max(), wanted.shape[1]
        if 3 * needed <= 2 * held:
            order = np.argsort(~wanted, axis=1, kind="stable")[:, :needed]
            centres = centres.reshape(width, -1, groups * held).take(order + held * rows, axis=2)
            best = (order == best[:, None]).argmax(axis=1)
    return centres[:-1, :, rows[:, 0], best].T.astype(float)


def _close_centres(sums: Floats) -> None:
    """Turn sums and sizes into means and −|c|²/2, in place. An empty cluster restarts in the middle."""
    sums[:-1] /= np.maximum(sums[-1], 1)
    sums[-1] = -0.5 * np.einsum("d...,d...->...", sums[:-1], sums[:-1])
