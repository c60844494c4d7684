"""The SNPs that a panel uses: those that every assay calls often, and calls alike."""

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bools, Floats, Ints, Strings
from tps_galaxy.errors import how_many, log
from tps_galaxy.genotypes.centring import FRACTION, weighted_sums
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import CALLED
from tps_galaxy.genotypes.samples import Samples

MOST_SNPS = 150_000
_LEAST_MINOR_FREQUENCY = 0.05
_LEAST_PER_ASSAY, _LEAST_ASSAY_SHARE, _MOST_PER_CALL_RATE = 20, 0.02, 1000
_STRATUM_DEGREES, _STRATUM_ROOT_YEARS = 10, 6
# Strict, since the SNPs that pass a lax test look less biased than they are, which misleads the regression.
_FALSE_POSITIVE_RATE = 0.001
_SNPS_FOR_COVERAGE = 1 << 14


def choose_snps(genotypes: Genotypes, samples: Samples, *, most: int = MOST_SNPS) -> Ints:
    """The indices of up to `most` SNPs, in order. `samples` has one row for each sample of `genotypes`.

    SNPs that tell assays apart are left out. If too many remain, common autosomal SNPs come first, ranked by
    the lowest, over assays, of their call rate relative to that assay's mean. Dates serve only to compare
    assays within a period, so no SNP is chosen for changing with time.
    """
    crowded = genotypes.n_snps > most
    some_snps = genotypes.take(snps=slice(genotypes.n_snps // 2, genotypes.n_snps // 2 + _SNPS_FOR_COVERAGE))
    contrasts = _assay_contrasts(samples, count_calls(some_snps).called + 1.0)
    if not crowded and not contrasts:
        return np.arange(genotypes.n_snps)
    members = _assay_members(samples)
    all_weights = np.vstack([members, *contrasts.values()])
    called, counted = weighted_sums(genotypes, all_weights, [CALLED, FRACTION], "Choosing SNPs")
    frequency = (counted[: len(members)].sum(axis=0) + 0.5) / (called[: len(members)].sum(axis=0) + 1)
    biased = np.zeros(genotypes.n_snps, dtype=bool)
    for number, weights in enumerate(contrasts.values()):
        rows = len(members) + 4 * number + np.arange(4)
        biased |= _tells_apart(weights, called[rows], counted[rows], frequency)
    if contrasts:
        log.info(f"Left out {how_many(biased.sum(), 'SNP')} for telling assays apart: {', '.join(contrasts)}")
    kept = np.flatnonzero(~biased)
    if len(kept) <= most:
        return kept
    rates = called[: len(members)] / (called[: len(members)].mean(axis=1, keepdims=True) + 1e-9)
    common = np.minimum(frequency, 1 - frequency) >= _LEAST_MINOR_FREQUENCY
    ties = np.random.default_rng(0).random(genotypes.n_snps)
    ranked = np.lexsort((ties, rates.min(axis=0), common, genotypes.variants.autosomal))
    log.info(f"Chose the {most:,} common SNPs, of {len(kept):,}, that all assays call most often")
    return np.sort(ranked[~biased[ranked]][-most:])


def _assay_contrasts(samples: Samples, coverage: Floats) -> dict[str, Floats]:
    """Weights that compare each assay with the commonest, among samples of one region and period.

    In a stratum where the two have total coverage a and b, their samples weigh b / (a + b) and a / (a + b),
    so that both sides have the same mix of strata. The strata are dealt into two halves, and each value has
    shape (4, samples): the assay and the commonest in one half, then in the other.
    """
    assay = samples.text("assay")
    names = _main_assays(assay)
    cells = pd.DataFrame(samples.places // _STRATUM_DEGREES).assign(
        country=np.where(np.isnan(samples.places).any(axis=1), samples.text("country"), ""),
        period=np.ceil(np.sqrt(samples.numbers("date_bp").clip(0)) / _STRATUM_ROOT_YEARS),
    )
    strata = cells.groupby(list(cells), dropna=False).ngroup().to_numpy()
    contrasts = {}
    for name in names[1:]:
        sides = np.array([assay == name, assay == names[0]])
        totals = np.array([np.bincount(strata, coverage * side) for side in sides])
        shares = totals / totals.sum(axis=0).clip(1e-9)
        weights = sides * shares[::-1, strata]
        half = (np.argsort(np.argsort(totals[0] * shares[1], kind="stable")) % 2)[strata]
        halves = np.vstack([weights * (half == 0), weights * (half == 1)])
        if halves.any(axis=1).all() and np.count_nonzero(weights, axis=1).min() >= _LEAST_PER_ASSAY:
            contrasts[f"{name} from {names[0]}"] = halves
        else:
            log.info(
                f"Too few {name} and {names[0]} references share a region and period to tell "
                "the assays' bias from age, so dates may depend on the assay"
            )
    return contrasts


def _main_assays(assay: Strings) -> list[str]:
    """The commonest first. A rare assay cannot teach a panel much, and must not dictate its SNPs."""
    counts = pd.Series(assay[assay != ""]).value_counts()
    return list(counts.index[counts >= max(_LEAST_PER_ASSAY, _LEAST_ASSAY_SHARE * len(assay))])


def assay_indicators(samples: Samples) -> Floats:
    """A column for each main assay, with 1 for its samples."""
    assay = samples.text("assay")
    return np.equal.outer(assay, np.array(_main_assays(assay), dtype=object)).astype(float)


def _assay_members(samples: Samples) -> Floats:
    """One row for each main assay, or one for all samples, that marks enough of them to give call rates."""
    members = assay_indicators(samples).T
    members = members if len(members) else np.ones((1, len(samples)))
    steps = members.sum(axis=1, keepdims=True) // _MOST_PER_CALL_RATE + 1
    return members * (members.cumsum(axis=1) % steps == 0)


def _tells_apart(weights: Floats, called: Floats, counted: Floats, frequency: Floats) -> Bools:
    """The SNPs at which two assays differ alike in both halves of the strata.

    Each half gives z = (p₁ − p₂) / √(p(1 − p)(1/n₁ + 1/n₂)), with n the effective numbers of calls. A bias
    adds up in |z + z′| and cancels in |z − z′|, while drift of sites and kinship swell both. So the latter is
    the null distribution of the former.
    """
    called = called.clip(1e-9)
    variances = (
        frequency * (1 - frequency) / called * ((weights**2).sum(axis=1) / weights.sum(axis=1))[:, None]
    )
    means = counted / called
    first, second = (means[::2] - means[1::2]) / np.sqrt(variances[::2] + variances[1::2])
    return np.asarray(np.abs(first + second) > np.quantile(np.abs(first - second), 1 - _FALSE_POSITIVE_RATE))
