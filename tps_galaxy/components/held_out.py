"""Components in which a fold of samples had no part.

A sample that helped fit the components gets a sharper profile than a new one would.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tps_galaxy.ancestry.fitting.frequencies import estimate_frequencies, frequencies_by_fold
from tps_galaxy.ancestry.projection import project_matched
from tps_galaxy.arrays import Bools, Floats, Ints
from tps_galaxy.components.membership import find_membership
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components

# With few SNPs per sample, a fold also leaves its mark on the others' shares, so these are refitted too.
_FEW_SNPS_PER_SAMPLE = 2
_REFITS = 2


def components_without(
    genotypes: Genotypes,
    *,
    components: Components,
    folds: Ints,
    shares: Floats | None = None,
) -> Iterator[Components]:
    """Yield, for each fold from 0 on, the components as they would be without that fold's samples.

    The genotypes are already harmonised to the components, and `shares` are their profiles, if at hand.
    Components that were fitted to other samples come
    back unchanged. Otherwise the frequencies move as far as their estimate does when the fold is left out,
    times the part that these samples had in the fit.
    """
    genotypes = genotypes.load()
    if shares is None:
        shares = project_matched(genotypes, components).shares
    membership = find_membership(genotypes, frequencies=components.frequencies, shares=shares, folds=folds)
    if not membership.part.any():
        yield from [components] * (folds.max() + 1)
        return

    def refitted(samples: Bools) -> Floats:
        estimate, own = components, shares
        for refit in range(1 + _REFITS):
            if refit:
                own = project_matched(genotypes, estimate).shares
            known = np.where(samples[:, None], own, np.nan)
            found = estimate_frequencies(genotypes, known, start=estimate.frequencies)
            estimate = replace(components, frequencies=found)
        return estimate.frequencies

    if genotypes.n_snps < _FEW_SNPS_PER_SAMPLE * genotypes.n_samples:
        from_all, *without = (
            refitted(membership.fitted & (folds != fold)) for fold in range(-1, folds.max() + 1)
        )
    else:
        known = np.where(membership.fitted[:, None], shares, np.nan)
        from_all, *without = frequencies_by_fold(genotypes, known, folds=folds, start=components.frequencies)
    for frequencies in without:
        shifted = components.frequencies + membership.part * (frequencies - from_all)
        yield replace(components, frequencies=np.clip(shifted, 0, 1))
