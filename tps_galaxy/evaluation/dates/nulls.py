"""Dates that owe nothing to the genome. Each function gives date and its 95% bounds: shape (3, queries)."""

import numpy as np

from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.components.neighbours import neighbour_weights
from tps_galaxy.dating.published.lookup import published_dates
from tps_galaxy.dating.published.runs import fit_published
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import to_cartesian
from tps_galaxy.work import chunks

_LEVELS = (0.5, 0.025, 0.975)
_NEARBY_REFERENCES = 20
_RANDOM_COMPONENTS = 8
_RANDOM_RUNS = 20
_QUERIES_AT_ONCE = 256


def median_dates(references: Samples, *, queries: Samples) -> Floats:
    return np.tile(np.quantile(references.numbers("date_bp"), _LEVELS)[:, None], len(queries))


def location_dates(references: Samples, *, sites: Ints, queries: Samples) -> Floats:
    """Quantiles of the dates of nearby references; a site counts as the square root of its size.

    A query without a place gets the median date.
    """
    from scipy.spatial.distance import cdist

    found = median_dates(references, queries=queries)
    placed = np.flatnonzero(np.isfinite(references.places).all(axis=1))
    if not len(placed):
        return found
    placed = placed[np.argsort(references.numbers("date_bp")[placed])]
    dates, points = references.numbers("date_bp")[placed], to_cartesian(references.places[placed])
    asked = np.flatnonzero(np.isfinite(queries.places).all(axis=1))
    for rows in (asked[part] for part in chunks(len(asked), _QUERIES_AT_ONCE)):
        nearness = neighbour_weights(cdist(to_cartesian(queries.places[rows]), points), _NEARBY_REFERENCES)
        reached = (nearness / np.sqrt(np.bincount(sites)[sites[placed]])).cumsum(axis=1)
        found[:, rows] = [dates[(reached >= level * reached[:, -1:]).argmax(axis=1)] for level in _LEVELS]
    return found


def random_profile_dates(references: Samples, *, queries: Samples, seed: int) -> Floats:
    """The published method on profiles drawn uniformly at random, which is its paper's null model."""
    rng, even = np.random.default_rng(seed), np.ones(_RANDOM_COMPONENTS)
    model = fit_published(
        rng.dirichlet(even, len(references)),
        dates=references.numbers("date_bp"),
        errors=references.numbers("date_sd"),
        runs=_RANDOM_RUNS,
        prune=False,
        seed=seed,
    )
    found = published_dates(model, rng.dirichlet(even, len(queries)))
    return np.array([found.date, found.runs_low, found.runs_high])
