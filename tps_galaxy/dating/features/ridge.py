"""Fitting the scores by ridge regression on all SNPs. A reference's come from a fit without its site."""

from dataclasses import dataclass

import numpy as np

from tps_galaxy.arrays import Bytes, Floats, Ints
from tps_galaxy.dating.features.autocorrelation import autocorrelation_factors
from tps_galaxy.dating.features.scores import FittedScores, Scorer
from tps_galaxy.dating.features.targets import principal_components
from tps_galaxy.dating.references import References
from tps_galaxy.genotypes.centring import deviations, weighted_sums
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import CALLED, decode
from tps_galaxy.genotypes.sites import assign_folds
from tps_galaxy.work import chunks, parallel_map

_LEAST_PENALTY, _PENALTY_PER_REFERENCE = 0.1, 2.5
_LEAST_CALL_RATE = 1e-3
_SITE_SHARE_OF_PENALTY = 0.15
_INTERCEPT_VARIANCE = 10.0
# Larger panels average the fits of several parts, so that memory is bounded and time is linear.
_MOST_IN_ONE_FIT = 3500
_BLOCK_SNPS = 2048


def fit_scores(
    genotypes: Genotypes,
    references: References,
    *,
    frequencies: Floats,
    targets: Floats,
    assays: Floats | None = None,
    factors: bool = True,
    seed: int,
) -> FittedScores:
    """Learn to predict the `targets` from all SNPs, for new samples and for the references.

    With `factors`, the genotypes' principal components are predicted too, and the scores are the
    combinations of both that vary most with place and time.

    With K the references' genetic covariance and Λ their noise, the weights are Xᵀ(K + Λ)⁻¹y. Leaving out
    a site then has a closed form (An, Liu and Venkatesh 2007), so no site's scores owe anything to itself.

    `assays`, a column of 0 and 1 for each, are fixed effects that no score includes. The weights are then
    learned from differences within an assay, and so owe nothing to its allele bias.
    """
    assays = np.empty((len(references), 0)) if assays is None else assays - assays.mean(axis=0)
    snp_weights = _snp_weights(genotypes, references.dates)
    part_of = assign_folds(references.sites, -(-len(references) // _MOST_IN_ONE_FIT), seed=seed)
    parts = [np.flatnonzero(part_of == part) for part in np.unique(part_of)]
    fits: list[_Ridge] = []
    for rows in parts:
        part = _Part.of(genotypes.take(samples=rows), references.take(rows), frequencies, snp_weights)
        if factors and not fits:
            kernel = _within(assays[rows], _within(assays[rows], part.kernel).T)
            duals, own = principal_components(kernel, part.references, part.call_rates, snp_weights)
            axes: Floats = np.empty((len(references), own.shape[1]))
            if len(parts) > 1:
                loadings = part.loadings(_within(assays[rows], duals))
                axes = Scorer.from_weights(loadings, frequencies, 0 * own[0]).score(genotypes)[0]
            axes[rows] = own
            targets = np.hstack([targets, axes])
        fits.append(part.ridge(targets[rows], assays[rows]))
    if factors:
        own = np.vstack([fit.held_out_sums / fit.call_rates[:, None] for fit in fits])
        rotation = autocorrelation_factors(own, references.take(np.concatenate(parts)))
        fits = [fit.rotated(rotation) for fit in fits]
    weights = np.mean([fit.weights for fit in fits], axis=0)
    offsets = np.mean([fit.offsets for fit in fits], axis=0)
    scorer = Scorer.from_weights(weights, frequencies, offsets)

    scores, covered = np.empty((2, len(references), len(offsets)))
    for rows, fit in zip(parts, fits, strict=True):
        members = genotypes.take(samples=rows).load()
        covered[rows] = scorer.score(members)[1]
        sums = fit.held_out_sums / len(fits)
        if len(fits) > 1:
            others = Scorer.from_weights(weights - fit.weights / len(fits), frequencies, 0 * offsets)
            sums += np.prod(others.score(members), axis=0)
        scores[rows] = offsets + sums / covered[rows]
    all_snps = float(snp_weights @ snp_weights)
    return FittedScores(scorer, scores, all_snps, all_snps * covered.mean(axis=1))


def _within(assays: Floats, values: Floats) -> Floats:
    """The values less their regression on the assays, so that no principal component stands for one."""
    return values - assays @ (np.linalg.pinv(assays) @ values)


def _snp_weights(genotypes: Genotypes, dates: Floats) -> Floats:
    """From 1 to 0 as the references called at a SNP stray from the others in age.

    A SNP that only one period's assay covers says little of time, and its presence must say nothing.
    """
    ages = (dates - dates.mean()) / dates.std()
    count, total, squares = weighted_sums(genotypes, ages ** np.arange(3)[:, None], [CALLED])[0]
    return (1 - total**2 / (count * squares + 1e-6)) ** 2 * (count > 1)


@dataclass(frozen=True, eq=False)
class _Ridge:
    """`held_out_sums` are the held-out scores before their offsets, and not scaled up for missing SNPs."""

    weights: Floats
    offsets: Floats
    held_out_sums: Floats
    call_rates: Floats

    def rotated(self, rotation: Floats) -> "_Ridge":
        return _Ridge(
            self.weights @ rotation, self.offsets @ rotation, self.held_out_sums @ rotation, self.call_rates
        )


@dataclass(frozen=True, eq=False)
class _Part:
    """References that are fitted together. `kernel` is their covariance, over `variance` and call rates."""

    references: References
    packed: Bytes
    frequencies: Floats
    snp_weights: Floats
    variance: float
    call_rates: Floats
    kernel: Floats

    @classmethod
    def of(
        cls,
        genotypes: Genotypes,
        references: References,
        frequencies: Floats,
        snp_weights: Floats,
    ) -> "_Part":
        packed, count = genotypes.packed(), len(references)

        def products(block: slice) -> tuple[Floats, Floats]:
            values = deviations(packed[block], frequencies[block])
            values *= snp_weights[block, None]
            return values.T @ values, snp_weights[block] ** 2 @ decode(packed[block], CALLED)

        kernel, covered = np.zeros((count, count)), np.zeros(count)
        blocks = chunks(len(packed), _BLOCK_SNPS)
        for product, called in parallel_map(products, blocks, label="Comparing references"):
            kernel += product[:count, :count]
            covered += called[:count]
        call_rates = np.maximum(covered / (snp_weights @ snp_weights + 1e-9), _LEAST_CALL_RATE)
        variance = float(snp_weights**2 @ (4 * frequencies * (1 - frequencies))) + 1e-9
        kernel /= variance * call_rates * call_rates[:, None]
        return cls(references, packed, frequencies, snp_weights, variance, call_rates, kernel)

    def loadings(self, duals: Floats) -> Floats:
        """The SNPs' weights that stand for these weights of the references: shape (SNPs, any)."""
        scaled = (duals / (self.variance * self.call_rates[:, None])).astype(np.float32)

        def weigh(block: slice) -> Floats:
            return deviations(self.packed[block], self.frequencies[block])[:, : len(scaled)] @ scaled

        blocks = chunks(len(self.packed), _BLOCK_SNPS)
        return np.vstack(list(parallel_map(weigh, blocks))) * self.snp_weights[:, None] ** 2

    def ridge(self, targets: Floats, assays: Floats) -> _Ridge:
        sites: Ints = self.references.sites
        penalty = _LEAST_PENALTY + _PENALTY_PER_REFERENCE * len(sites) / (
            self.snp_weights @ self.snp_weights + 1e-9
        )
        kernel = (
            self.kernel + _INTERCEPT_VARIANCE + _SITE_SHARE_OF_PENALTY * penalty * (sites == sites[:, None])
        )
        kernel += _INTERCEPT_VARIANCE * assays @ assays.T
        kernel[np.diag_indices(len(sites))] += (
            penalty + 1 / self.references.date_weights - 1
        ) / self.call_rates
        inverse = np.linalg.inv(kernel)
        duals, held_out = inverse @ targets, targets.copy()
        for site in np.unique(sites):
            members = np.flatnonzero(sites == site)
            held_out[members] -= np.linalg.solve(inverse[np.ix_(members, members)], duals[members])
        held_out -= _INTERCEPT_VARIANCE * assays @ (assays.T @ duals)
        offsets = _INTERCEPT_VARIANCE * duals.sum(axis=0)
        return _Ridge(
            self.loadings(duals), offsets, (held_out - offsets) * self.call_rates[:, None], self.call_rates
        )
