"""The references' profiles as new samples would get them: on components fitted without their sites."""

from dataclasses import dataclass, replace

import numpy as np

from tps_galaxy.ancestry.projection import project
from tps_galaxy.components.held_out import components_without
from tps_galaxy.dating.novelty import Misfits, measure_misfits
from tps_galaxy.dating.references import References
from tps_galaxy.dating.thinning import STEP, aims
from tps_galaxy.genotypes.arrays import Floats, Ints
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.work import track


@dataclass(frozen=True, eq=False)
class HeldOutProfiles:
    """Version 0 uses all SNPs, and each later one a random third of those before.

    `shares` has shape (versions, references, components) and `snps` (versions, references).
    """

    shares: Floats
    snps: Floats
    misfits: Misfits


def project_matched(genotypes: Genotypes, components: Components, threads: int | None) -> Profiles:
    """Project genotypes whose SNPs are known to be the components' own."""
    return project(replace(genotypes, variants=components.variants), components=components, threads=threads)


def hold_out_profiles(
    genotypes: Genotypes,
    *,
    components: Components,
    references: References,
    folds: Ints,
    seed: int,
    threads: int | None,
) -> HeldOutProfiles:
    shuffled = np.random.default_rng(seed).permutation(genotypes.n_snps)
    subsets = [
        np.sort(shuffled[: len(shuffled) // STEP**step]) for step, _ in enumerate(aims(references.snps))
    ]
    shares = np.empty((len(subsets), len(references), len(components.names)))
    snps = np.empty(shares.shape[:2])
    misfits = Misfits(*np.empty((2, len(references))))
    without_each = components_without(genotypes, components=components, folds=folds, threads=threads)
    for fold, without in enumerate(track(without_each, "Holding out sites", folds.max() + 1)):
        rows = np.flatnonzero(folds == fold)
        tested = genotypes.take(samples=rows).load()
        for version, subset in enumerate(subsets):
            profiles = project_matched(tested.take(snps=subset), without.take(subset), threads)
            shares[version, rows], snps[version, rows] = profiles.shares, profiles.snps_used
        found = measure_misfits(tested.packed(), shares=shares[0, rows], frequencies=without.frequencies)
        misfits.values[rows], misfits.variances[rows] = found.values, found.variances
    return HeldOutProfiles(shares, snps, misfits)
