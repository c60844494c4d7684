"""The samples and SNPs that the sweep over K runs on."""

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Ints
from tps_galaxy.errors import InputError, how_many, log
from tps_galaxy.genotypes.centring import pooled_frequencies
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.samples import Samples

_BIN_YEARS = 500
_LEAST_SAMPLES = 4
# A sample with fewer calls than this share of the median's would add little but noise to the cohort.
_THIN_COVERAGE = 0.5


def usable_samples(samples: Samples, called: Ints) -> Ints:
    """The rows that are soundly dated and have calls, sorted by ID so that input order does not matter."""
    rows = np.flatnonzero(samples.soundly_dated & (called > 0))
    if len(rows) < _LEAST_SAMPLES:
        raise InputError(
            f"{samples.source}: {how_many(len(rows), 'sample has', 'samples have')} both a sound date"
            f" and genotype calls; components need at least {_LEAST_SAMPLES}"
        )
    if len(rows) < len(samples):
        log.info(f"Left out {how_many(len(samples) - len(rows), 'sample')} without a sound date or any call")
    return rows[np.argsort(samples.ids[rows])]


def choose_cohort(samples: Samples, *, sites: Ints, called: Ints, size: int, moderns: int, seed: int) -> Ints:
    """Rows of up to `size` ancient samples, evenly from 500-year bins, and `moderns`, evenly by population.

    Within a bin or population every site gives one sample before any gives two. Thinly covered samples come
    last of all.
    """
    modern = samples.text("dating_method") == "modern"
    if (~modern).sum() < _LEAST_SAMPLES:
        moderns = max(moderns, _LEAST_SAMPLES)
    bins = np.floor(samples.numbers("date_bp") / _BIN_YEARS + 0.5)
    queue = pd.DataFrame(
        {
            "modern": modern,
            "stratum": np.where(modern, pd.factorize(samples.text("population"))[0], bins),
            "site": sites,
            "thin": called < _THIN_COVERAGE * np.median(called if modern.all() else called[~modern]),
        }
    ).sample(frac=1, random_state=seed)
    for turn_within in (["thin", "modern", "stratum", "site"], ["thin", "modern", "stratum"]):
        queue = queue.assign(turn=queue.groupby(turn_within).cumcount())
        queue = queue.sort_values(["thin", "turn"], kind="stable")
    rows = queue.index.to_numpy()[called[queue.index] > 0]
    return np.sort(np.concatenate([rows[~modern[rows]][:size], rows[modern[rows]][:moderns]]))


def choose_snps(cohort: Genotypes, count: int) -> Ints:
    """Up to `count` SNPs: from each of that many equal runs, the one whose rarer allele is seen most."""
    if cohort.n_snps <= count:
        return np.arange(cohort.n_snps)
    frequencies, called = pooled_frequencies(cohort)
    rarer = pd.Series(np.rint(2 * called * np.minimum(frequencies, 1 - frequencies)))
    return rarer.groupby(np.arange(cohort.n_snps) * count // cohort.n_snps).idxmax().to_numpy()
