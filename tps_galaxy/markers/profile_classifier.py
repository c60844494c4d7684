"""The published classifier: a sample belongs with the reference subpopulation whose profile is nearest."""

from dataclasses import dataclass, replace

import numpy as np

from tps_galaxy.ancestry.clusters import cluster_means, split_groups
from tps_galaxy.ancestry.fit import fit_ancestry
from tps_galaxy.ancestry.projection import project
from tps_galaxy.components.held_out import components_without
from tps_galaxy.genotypes.arrays import Floats, Ints, Selection
from tps_galaxy.genotypes.harmonise import harmonise
from tps_galaxy.genotypes.matching import match_snps
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.markers.populations import Populations

_COHORT = 200
_FOLDS = 5
_SMALLEST_SPLIT = 5


def fit_components(populations: Populations, *, k: int, seed: int, threads: int | None) -> Components:
    """Unsupervised components of up to 200 references, drawn from the populations in turn."""
    order = np.argsort(populations.groups + np.random.default_rng(seed).random(len(populations.groups)))
    turn = np.arange(len(order)) - np.searchsorted(populations.groups[order], populations.groups[order])
    cohort = np.sort(order[np.argsort(turn, kind="stable")[:_COHORT]])
    genotypes = populations.genotypes.take(samples=cohort)
    fit = fit_ancestry(genotypes, k=min(k, len(cohort)), seed=seed, threads=threads)
    return replace(fit.components, variants=populations.genotypes.variants)


def share_snps(populations: Populations, components: Components) -> tuple[Populations, Components]:
    """Bring references and given components to the SNPs that both have."""
    components = components.take(np.unique(match_snps(populations.genotypes, components.variants).snps))
    genotypes = harmonise(populations.genotypes, components.variants).genotypes
    return populations.with_genotypes(genotypes), components


def shares_at(genotypes: Genotypes, components: Components, snps: Selection, threads: int | None) -> Floats:
    """Profiles from some SNPs alone. The genotypes have the components' SNPs and alleles."""
    chosen = components.take(snps)
    matched = replace(genotypes.take(snps=snps), variants=chosen.variants)
    return project(matched, components=chosen, threads=threads).shares


@dataclass(frozen=True, eq=False)
class ProfileClassifier:
    """`without_fold[f]` are the components without the references of fold f, which alone may profile them."""

    references: Populations
    components: Components
    folds: Ints
    without_fold: list[Components]
    seed: int
    threads: int | None

    @classmethod
    def fit(
        cls, references: Populations, components: Components, *, seed: int, threads: int | None
    ) -> "ProfileClassifier":
        folds = references.site_folds(_FOLDS, seed=seed)
        without_fold = [components]
        if folds.any():
            without_fold = list(
                components_without(references.genotypes, components=components, folds=folds, threads=threads)
            )
        return cls(references, components, folds, without_fold, seed, threads)

    def reference_shares(self, snps: Selection) -> Floats:
        shares = np.empty((len(self.folds), len(self.components.names)))
        for fold, components in enumerate(self.without_fold):
            held = self.references.genotypes.take(samples=self.folds == fold)
            shares[self.folds == fold] = shares_at(held, components, snps, self.threads)
        return shares

    def distances(self, shares: Floats, snps: Selection) -> Floats:
        """From profiles at these SNPs to each population's nearest subpopulation: (samples, populations).

        A population of five or more is split by k-means and F-tests, with k rising from 2.
        """
        references = self.reference_shares(snps)
        called = np.isfinite(references).all(axis=1)
        references, groups = references[called], self.references.groups[called]
        distances = np.full((len(shares), len(self.references.names)), np.inf)
        if not called.any():
            return distances
        large = np.flatnonzero(np.bincount(groups)[groups] >= _SMALLEST_SPLIT)
        clusters = -1 - groups
        clusters[large] = split_groups(
            references, members=large, groups=groups[large], first_k=2, seed=self.seed, threads=self.threads
        )
        _, first, clusters = np.unique(clusters, return_index=True, return_inverse=True)
        for centre, group in zip(cluster_means(references, clusters), groups[first], strict=True):
            distances[:, group] = np.fmin(distances[:, group], np.linalg.norm(shares - centre, axis=1))
        return distances
