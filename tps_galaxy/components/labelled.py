"""Components from labelled synthetic genomes, the form in which the TPS authors publish theirs."""

import pandas as pd

from tps_galaxy.arrays import Strings
from tps_galaxy.errors import InputError, examples, how_many, log
from tps_galaxy.genotypes.counts import allele_counts, count_calls
from tps_galaxy.genotypes.harmonise.target import usable_snps
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components

_MOST_LABELS = 100


def components_from_genomes(genotypes: Genotypes, *, labels: Strings | None = None) -> Components:
    """One component per label, in order of first appearance: the allele frequencies of its genomes.

    `labels` has one entry per genome and defaults to the file's own: PLINK's family or EIGENSOFT's
    population. Genomes with an empty label are left out, as are SNPs at which a label has no call.

    >>> from tps_galaxy import simulate_transect
    >>> genomes = simulate_transect(0, snps=50, moderns=4).genotypes
    >>> components_from_genomes(genomes, labels=["a", "a", "b", "b"]).names
    ('a', 'b')
    """
    labels = genotypes.groups if labels is None else labels
    if labels is None:
        raise InputError(
            f"{genotypes.source}: its genomes have no labels; give a sample table with a population column"
        )
    groups, names = pd.factorize(pd.Series(labels).replace("", None))
    if not 2 <= len(names) <= min(_MOST_LABELS, genotypes.n_samples - 1):
        raise InputError(
            f"{genotypes.source}: its {genotypes.n_samples:,} genomes have {len(names):,} labels"
            f" ({examples(names)}); each of 2 to {_MOST_LABELS} components needs a label for its genomes"
        )
    if (groups < 0).any():
        log.info(f"Left out {how_many((groups < 0).sum(), 'genome')} without a label")
    genotypes = usable_snps(genotypes)
    counted, total = allele_counts(genotypes, groups, count_calls(genotypes).ploidy)
    known = total.min(axis=1) > 0
    if not known.any():
        raise InputError(f"{genotypes.source}: no SNP has a call under every label")
    if not known.all():
        log.info(f"Left out {how_many((~known).sum(), 'SNP')} with no call under some label")
    variants = genotypes.variants.take(known)
    return Components(variants, tuple(names), counted[known] / total[known], genotypes.source)
