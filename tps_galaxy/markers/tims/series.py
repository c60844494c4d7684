"""Observed allele frequencies by time bin, their confidence bands, and the period in which they change."""

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bytes, Floats, Ints
from tps_galaxy.genotypes.centring import FRACTION
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import CALLED, decode, transpose
from tps_galaxy.markers.sums import GroupSums, map_snps, ratio, squares
from tps_galaxy.markers.tims.design import Design, moving_window, time_bins

_Z_95 = 1.959964
_MOST_KNOTS = 30
# In chi-squared units: Akaike's penalty for the two ends of a period.
_PERIOD_PENALTY = 4.0


def observed_series(
    genotypes: Genotypes, design: Design, *, bin_years: int, smoothing: int
) -> tuple[pd.DataFrame, Floats]:
    """Each SNP's weighted frequency in a moving window, and its period of change: oldest and youngest BP.

    The period is that of a ramp (flat, then linear, then flat) fitted to the unsmoothed bins: the longest
    of the ramps that fit about as well as the best.
    """
    middles, bins = time_bins(design.dates, bin_years)
    by_bin, window = GroupSums(bins, design.weights), moving_window(len(middles), smoothing)
    ends, ramps = _ramps(middles, np.unique(bins))

    def describe(calls: Bytes) -> Floats:
        mass, alleles = by_bin(calls, CALLED)[0], by_bin(calls, FRACTION)[0]
        return np.vstack(
            [ratio(window @ alleles, window @ mass), ends[_fitting_ramp(ramps, mass, alleles)].T]
        )

    found = map_snps(describe, genotypes, "Building series").T
    return pd.DataFrame(found[:, :-2], columns=middles), found[:, -2:]


def confidence_bands(genotypes: Genotypes, design: Design, *, bin_years: int, smoothing: int) -> pd.DataFrame:
    """Wilson's (1927) intervals for a few SNPs, on the effective number of alleles in each window.

    The columns are `observed`, `low` and `high`, each by time bin.
    """
    middles, bins = time_bins(design.dates, bin_years)
    weights = moving_window(len(middles), smoothing)[:, bins] * design.weights
    calls = transpose(genotypes.packed())[: genotypes.n_samples]
    called, shares = (decode(calls, table)[:, : genotypes.n_snps] for table in (CALLED, FRACTION))
    mass = weights @ called
    by_site = np.stack([squares(GroupSums(design.sites, row)(called)[0]) for row in weights])
    frequency = ratio(weights @ shares, mass).clip(0, 1)
    shrinkage = _Z_95**2 * ratio(design.variance(weights**2 / design.ploidy @ called, by_site), mass**2)
    middle = (frequency + shrinkage / 2) / (1 + shrinkage)
    half = np.sqrt(shrinkage * frequency * (1 - frequency) + shrinkage**2 / 4) / (1 + shrinkage)
    bands = {"observed": frequency, "low": middle - half, "high": middle + half}
    return pd.concat({name: pd.DataFrame(band.T, columns=middles) for name, band in bands.items()}, axis=1)


def _ramps(middles: Ints, occupied: Ints) -> tuple[Floats, Floats]:
    """The ends of each candidate period, longest first, and its ramp from 0 to 1 over the bins."""
    knots = middles[occupied[np.unique(np.linspace(0, len(occupied) - 1, _MOST_KNOTS).round().astype(int))]]
    ends = np.column_stack([knots[end] for end in np.triu_indices(len(knots), 1)])
    oldest, youngest = ends[np.argsort(ends[:, 1] - ends[:, 0], kind="stable")].T[:, :, None]
    ramps = np.clip((oldest - middles) / (oldest - youngest), 0, 1)
    return np.hstack([oldest, youngest]).astype(np.float32), ramps.astype(np.float32)


def _fitting_ramp(ramps: Floats, mass: Floats, alleles: Floats) -> Ints:
    total = np.maximum(mass.sum(axis=0), 1e-20)
    frequency = alleles.sum(axis=0) / total
    spread = ramps**2 @ mass - (ramps @ mass) ** 2 / total
    covariance = ramps @ (alleles - frequency * mass)
    # Only ramps that run the way of the overall trend compete.
    fit = covariance * np.abs(covariance) * np.sign(covariance[0]) / np.maximum(spread, 1e-4 * total)
    return (fit >= fit.max(axis=0) - _PERIOD_PENALTY * frequency * (1 - frequency)).argmax(axis=0)
