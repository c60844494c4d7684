"""Which samples are not independent of each other, and folds that keep them together."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Floats, Ints, Strings
from tps_galaxy.genotypes.samples import Samples

EARTH_RADIUS_KM = 6371.0
SAME_SITE_KM = 2.0


def to_cartesian(places: Floats) -> Floats:
    """Latitude and longitude as points in space, in km, so that a straight line measures distance."""
    lat, lon = np.radians(places[..., 0]), np.radians(places[..., 1])
    return EARTH_RADIUS_KM * np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], -1)


def site_groups(samples: Samples) -> Ints:
    """Number the sites: groups linked by a site name, a place within 2 km, a family or a person."""
    links = [_same_label(samples.text(column)) for column in ("site", "family", "person")]
    placed = np.flatnonzero(np.isfinite(samples.places).all(axis=1))
    places, first, place_of = np.unique(
        samples.places[placed], axis=0, return_index=True, return_inverse=True
    )
    links.append(np.column_stack([placed, placed[first[place_of.ravel()]]]))
    # The places are sorted by latitude, so each is compared only with the next few. SciPy is slow to import.
    points, rows = to_cartesian(places), placed[first]
    reach = np.searchsorted(points[:, 2], points[:, 2] + SAME_SITE_KM, side="right") - np.arange(len(rows))
    for step in range(1, reach.max(initial=0)):
        tried = np.flatnonzero(reach > step)
        near = tried[np.linalg.norm(points[tried + step] - points[tried], axis=1) <= SAME_SITE_KM]
        links.append(np.column_stack([rows[near], rows[near + step]]))
    return connected(len(samples), links)


def label_groups(samples: Samples, columns: Iterable[str]) -> Ints:
    """Number the connected groups that share a value in any of the columns. Empty cells join nothing."""
    return connected(len(samples), [_same_label(samples.text(column)) for column in columns])


def linked_groups(keys: Sequence[Iterable[Hashable]]) -> Ints:
    """Number the connected groups of rows that have a key in common. Empty keys join nothing."""
    first_row: dict[Hashable, int] = {}
    links = [(row, first_row.setdefault(key, row)) for row, own in enumerate(keys) for key in own if key]
    return connected(len(keys), [np.array(links, dtype=int).reshape(-1, 2)])


def group_labels(groups: Ints, stated: Iterable[str], derived: Iterable[str]) -> list[str]:
    """For each row, the first stated label of its group in alphabetical order, else the first derived one."""
    label_of: dict[int, str] = {}
    for labels in (stated, derived):
        for label, group in sorted({pair for pair in zip(labels, groups.tolist(), strict=True) if pair[0]}):
            label_of.setdefault(group, label)
    return [label_of.get(group, "") for group in groups.tolist()]


def assign_folds(groups: Ints, folds: int, *, seed: int) -> Ints:
    """Deal whole groups at random into folds of about equal size. Returns each sample's fold."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    fold_of, filled = np.zeros(len(sizes), dtype=int), np.zeros(folds, dtype=int)
    for group in np.random.default_rng(seed).permutation(len(sizes)):
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return fold_of[group_of]


def _same_label(labels: Strings) -> Ints:
    labelled = np.flatnonzero(labels != "")
    codes = pd.factorize(labels[labelled])[0]
    return np.column_stack([labelled, labelled[np.unique(codes, return_index=True)[1][codes]]])


def connected(count: int, links: list[Ints]) -> Ints:
    """Number the groups that these pairs join, by union-find. SciPy has this, but is too slow to import."""
    ends = np.concatenate(links).T
    root = np.arange(count)
    while (root[ends[0]] != root[ends[1]]).any():
        np.minimum.at(root, root[ends].max(axis=0), root[ends].min(axis=0))
        while (root != root[root]).any():
            root = root[root]
    return np.unique(root, return_inverse=True)[1]
