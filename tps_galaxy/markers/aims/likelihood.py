"""The likelihood of a sample's calls in each population (Rannala and Mountain 1997)."""

from collections.abc import Callable, Mapping

import numpy as np

from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.genotypes.centring import FRACTION
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import CALLED, decode, transpose
from tps_galaxy.work import chunks, parallel_map

_SNPS_AT_ONCE, _SAMPLES_AT_ONCE = 4096, 16
_SATURATIONS = np.geomspace(30, 300_000, 41)
# For references whose populations each come from one site, so that none can be held out.
_UNTESTED_SATURATION = 1000.0


def log_likelihoods(
    genotypes: Genotypes, ploidy: Ints, folds: Ints, frequencies: Mapping[int, Floats]
) -> tuple[Floats, Floats]:
    """Each sample's log-likelihood in each population, on its fold's frequencies, and its number of alleles.

    With y a call's share of the counted allele, log L = ploidy × Σ [y log f + (1 − y) log(1 − f)].
    """

    def weights(fold: int, snps: slice) -> tuple[Floats, Floats]:
        f = frequencies[fold][snps].T
        return np.log(f / (1 - f)), np.vstack([np.log(1 - f), np.ones_like(f[0])])

    counted, called = sum_over_snps(genotypes, folds, weights)
    return (counted + called[:, :-1]) * ploidy[:, None], called[:, -1] * ploidy


def sum_over_snps(
    genotypes: Genotypes,
    classes: Ints,
    weights: Callable[[int, slice], tuple[Floats, Floats]],
) -> list[Floats]:
    """For each sample, Σ y a and Σ b over its calls, for each row of its class's two `weights` a and b."""
    widths = np.cumsum([len(part) for part in weights(classes[0], slice(1))])

    def block(snps: slice) -> Floats:
        calls, sums = transpose(genotypes.packed(snps)), np.empty((len(classes), widths[1]))
        for label in np.unique(classes):
            members = np.flatnonzero(classes == label)
            # In double precision, a result does not depend on the other samples of the batch.
            terms = [
                (table.astype(float), part.T.astype(float))
                for table, part in zip((FRACTION, CALLED), weights(label, snps), strict=True)
            ]
            for part in chunks(len(members), _SAMPLES_AT_ONCE):
                rows = calls[members[part]]
                sums[members[part]] = np.hstack([decode(rows, table)[:, : len(w)] @ w for table, w in terms])
        return sums

    blocks = parallel_map(block, chunks(genotypes.n_snps, _SNPS_AT_ONCE))
    return np.hsplit(sum(blocks, np.zeros((len(classes), widths[1]))), widths[:1])


def probabilities(likelihoods: Floats, alleles: Floats, saturation: float) -> Floats:
    """Under equal priors, tempered since linkage, kinship and drift make calls far from independent."""
    tempered = likelihoods / (1 + alleles[:, None] / saturation)
    odds = np.exp(tempered - tempered.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def best_saturation(likelihoods: Floats, alleles: Floats, groups: Ints) -> float:
    """By the held-out log score, each population counting alike. A wrong label has a bounded cost."""
    rows, weights = np.arange(len(groups)), 1 / np.bincount(groups)[groups]
    scores = [
        weights @ np.log(probabilities(likelihoods, alleles, s)[rows, groups] + 1e-3) for s in _SATURATIONS
    ]
    return _SATURATIONS[np.argmax(scores)] if len(groups) else _UNTESTED_SATURATION
