"""Synthetic genomes, each drawn wholly from one component."""

import numpy as np

from tps_galaxy.genotypes.matrix import Genotypes, PackedCalls, snp_chunks
from tps_galaxy.genotypes.packing import pack
from tps_galaxy.genotypes.profiles import Components


def synthetic_genomes(components: Components, *, count: int = 15, seed: int = 1) -> Genotypes:
    """Draw `count` complete diploid genomes from each component, in Hardy-Weinberg proportions.

    This is the form in which Esposito et al. give their temporal components. `groups` names each genome's
    component.

    >>> from tps_galaxy import Components, simulate_transect
    >>> variants = simulate_transect(5, snps=2).genotypes.variants
    >>> synthetic_genomes(Components(variants, ("a", "b"), [[0, 1], [1, 0]]), count=2).unpacked().tolist()
    [[0, 0, 2, 2], [2, 2, 0, 0]]
    """
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.array(components.names, dtype=object), count)
    ids = np.array([f"{name}_{number % count + 1}" for number, name in enumerate(groups)], dtype=object)
    blocks = []
    for snps in snp_chunks(len(components.variants), 8 * len(ids)):
        chance = np.repeat(components.frequencies[snps], count, axis=1)
        blocks.append(pack((rng.random((2, *chance.shape), dtype=np.float32) < chance).sum(axis=0)))
    return Genotypes(
        ids, components.variants, PackedCalls(np.concatenate(blocks)), "the synthetic genomes", groups
    )
