"""The published classifier: a sample belongs with the reference subpopulation whose profile is nearest."""

from dataclasses import dataclass, replace

import numpy as np

from tps_galaxy.ancestry.clusters import cluster_means, split_groups
from tps_galaxy.ancestry.fitting.fit import fit_ancestry
from tps_galaxy.ancestry.projection import project_matched
from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.components.held_out import components_without
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.markers.aims.populations import FOLDS, NO_FOLD, Populations
from tps_galaxy.work import track

_COHORT = 200
_SMALLEST_SPLIT = 5


def fit_components(populations: Populations, *, k: int, seed: int) -> Components:
    """Unsupervised components of up to 200 references, drawn from the populations in turn."""
    order = np.argsort(populations.groups + np.random.default_rng(seed).random(len(populations.groups)))
    turn = np.arange(len(order)) - np.searchsorted(populations.groups[order], populations.groups[order])
    cohort = np.sort(order[np.argsort(turn, kind="stable")[:_COHORT]])
    genotypes = populations.genotypes.take(samples=cohort)
    fit = fit_ancestry(genotypes, k=min(k, len(cohort)), seed=seed)
    return replace(fit.components, variants=populations.genotypes.variants)


@dataclass(frozen=True, eq=False)
class ProfileClassifier:
    """Each reference subpopulation has a row of `centres`, and its population's number in `owners`."""

    components: Components
    reference_shares: Floats
    centres: Floats
    owners: Ints

    def distances(self, shares: Floats) -> Floats:
        """From profiles to each population's nearest subpopulation: shape (samples, populations)."""
        distances = np.full((len(shares), self.owners.max() + 1), np.nan)
        for centre, owner in zip(self.centres, self.owners, strict=True):
            distances[:, owner] = np.fmin(distances[:, owner], np.linalg.norm(shares - centre, axis=1))
        return distances


def _held_out(references: Populations, components: Components, folds: Ints) -> dict[int, Components]:
    """The components as they would be without each fold, and under `NO_FOLD` as they are."""
    numbers, dense = np.unique(folds, return_inverse=True)
    without = components_without(references.genotypes, components=components, folds=dense)
    return dict(zip(numbers if len(numbers) > 1 else (), without, strict=False)) | {NO_FOLD: components}


def fit_folds(
    references: Populations, folds: Ints, wanted: Ints, *, k: int, seed: int
) -> dict[int, ProfileClassifier]:
    """A classifier without each of the `wanted` folds, on the references' components or on `k` new ones."""
    given = _held_out(references, references.components, folds) if references.components else {}
    classifiers = {}
    for fold in track(wanted, "Fitting profiles", len(wanted)):
        training = references.without(folds, fold)
        components = given.get(fold) or fit_components(training, k=k, seed=seed)
        classifiers[fold] = _fit_profiles(training, components, seed)
    return classifiers


def _fit_profiles(references: Populations, components: Components, seed: int) -> ProfileClassifier:
    """Find the subpopulations (Esposito et al. 2018), from profiles at all SNPs.

    A reference is profiled on components without its site, as a new sample would be. A population of five or
    more is split by k-means and F-tests, with k rising from 2.
    """
    groups, folds = references.groups, references.site_folds(FOLDS, seed=seed, testable=False)
    shares = np.empty((len(folds), len(components.names)))
    without = _held_out(references, components, folds)
    for fold in np.unique(folds):
        held = references.genotypes.take(samples=folds == fold)
        shares[folds == fold] = project_matched(held, without.get(fold, components)).shares
    large = np.flatnonzero(np.bincount(groups)[groups] >= _SMALLEST_SPLIT)
    clusters = -1 - groups
    clusters[large] = split_groups(shares, members=large, groups=groups[large], first_k=2, seed=seed)
    _, first, clusters = np.unique(clusters, return_index=True, return_inverse=True)
    return ProfileClassifier(components, shares, cluster_means(shares, clusters), groups[first])
