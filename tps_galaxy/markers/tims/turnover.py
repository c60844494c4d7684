"""How much of each SNP's change is left once the samples' ancestry is allowed for."""

import numpy as np

from tps_galaxy.ancestry.projection import project_matched
from tps_galaxy.arrays import Bools, Bytes, Floats
from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.centring import FRACTION
from tps_galaxy.genotypes.harmonise.target import harmonise
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import CALLED, decode
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.markers.sums import GroupSums, map_snps, ratio, squares
from tps_galaxy.markers.tims.design import FEWEST_SITES, Design
from tps_galaxy.markers.tims.trend import LEAST_SPREAD, SMALLEST_P, Trends

_MEDIAN_CHI_SQUARED = 0.454936
_RIDGE = 1e-6


def change_beyond_turnover(
    genotypes: Genotypes, design: Design, components: Components, trends: Trends
) -> tuple[Floats, Floats, Floats]:
    """Regress each SNP on time and on the samples' shares. Returns the slope on time, its error and its p.

    The shares come from the half of the genome that the SNP is not in. Otherwise a long haplotype would help
    to set the shares, and then seem to be explained by them.

    Drift, and ancestry that the components miss, leave some slope at every SNP. So a variance in proportion
    to p(1 − p) is added to each slope's sampling variance, large enough to bring the median SNP's statistic
    to its expected value: an additive form of genomic control (Devlin and Roeder 1999).
    """
    from scipy.special import ndtr

    matched = harmonise(genotypes, components.variants).genotypes
    slope, variance = np.full((2, genotypes.n_snps), np.nan)
    testable = np.isfinite(trends.slope) & (trends.sites >= FEWEST_SITES + len(components.names))
    diversity = trends.frequency * (1 - trends.frequency)
    for half in (True, False):
        others = _in_first_half(components.variants, components.variants) != half
        tested = testable & (_in_first_half(genotypes.variants, components.variants) == half)
        if not others.any():
            raise InputError(f"{components.source}: its SNPs need positions, on more than one locus")
        if tested.any():
            shares = project_matched(matched, components, others).shares
            slope[tested], sandwich, binomial = _slopes_given_shares(
                genotypes.take(snps=tested), design, shares
            )
            variance[tested] = np.maximum(sandwich, binomial * diversity[tested])
    needed = ratio(slope**2 / _MEDIAN_CHI_SQUARED - variance, diversity)
    drift = np.nanmedian(needed).clip(min=0) if np.isfinite(needed).any() else 0
    z = ratio(np.abs(slope), np.sqrt(variance + drift * diversity))
    return slope, np.sqrt(variance), np.maximum(2 * ndtr(-z), SMALLEST_P)


def _in_first_half(variants: Variants, genome: Variants) -> Bools:
    """Odd against even chromosomes, or by position if the genome has only one kind."""
    return variants.chrom % 2 == 1 if np.ptp(genome.chrom % 2) else variants.pos <= np.median(genome.pos)


def _slopes_given_shares(genotypes: Genotypes, design: Design, shares: Floats) -> Floats:
    """Slopes, and their variances: clustered, and binomial over p(1 − p). Only samples with shares count."""
    weights = (design.weights * np.isfinite(shares).all(axis=1)).astype(np.float32)
    shares, time = np.nan_to_num(shares).astype(np.float32), design.millennia.astype(np.float32)
    count = shares.shape[1]
    weighted = shares * weights[:, None]
    products = (weighted[:, :, None] * shares[:, None, :]).reshape(len(shares), -1)
    by_site = GroupSums(design.sites, weights)
    squared = (weights**2 / design.ploidy).astype(np.float32)

    def fit(calls: Bytes) -> Floats:
        called, y = decode(calls, CALLED), decode(calls, FRACTION)
        gram = (called.T @ products).reshape(-1, count, count).astype(float)
        gram += (_RIDGE * (weights @ called) + 1e-20)[:, None, None] * np.eye(count)
        targets = np.stack([called.T @ (weighted * time[:, None]), y.T @ weighted], axis=2)
        on_time, on_allele = np.linalg.solve(gram, targets).T.astype(np.float32)
        time_left = called * (time[:, None] - shares @ on_time)
        evidence = by_site(time_left * (y - shares @ on_allele))[0]
        spread = weights @ time_left**2
        spread *= spread > LEAST_SPREAD * (weights * time**2 @ called)
        binomial = design.variance(squared @ time_left**2, squares(by_site(time_left)[0]))
        return ratio(np.stack([evidence.sum(axis=0) * spread, squares(evidence), binomial]), spread**2)

    return map_snps(fit, genotypes, "Fitting ancestry")
