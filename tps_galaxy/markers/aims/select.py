"""Choosing ancient ancestry informative markers."""

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.errors import InputError, how_many, log, require_choice
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.markers.aims.greedy import greedy_scores
from tps_galaxy.markers.aims.pca import SMALLEST_POPULATION, pca_scores
from tps_galaxy.markers.aims.populations import Populations, label_populations
from tps_galaxy.markers.aims.profile_classifier import fit_components
from tps_galaxy.markers.aims.scores import fixation_index, informativeness, private_allele_score, spread_score
from tps_galaxy.markers.sums import ratio
from tps_galaxy.work import threaded

METHODS = ("greedy", "infocalc", "fst", "admixture1", "admixture2", "pca", "random")
_COUNT_SCORES = {"infocalc": informativeness, "fst": fixation_index}
_COMPONENT_SCORES = {"admixture1": private_allele_score, "admixture2": spread_score}
_RULES = (*_COMPONENT_SCORES, "pca")
_DEFAULT_SHARE = 0.08
_DEFAULT_COUNTS = (100, 15_000)
_LEAST_CALL_RATE = 0.1


@threaded
def select_aims(
    genotypes: Genotypes,
    *,
    samples: Samples,
    method: str = "greedy",
    count: int | None = None,
    components: Components | None = None,
    k: int = 10,
    original: bool = False,
    similarity: float = 0.95,
    seed: int = 1,
    threads: int | None = None,
) -> pd.DataFrame:
    """The markers table, best first, of the SNPs that best tell the samples' populations apart.

    `greedy` chooses for the set; the other methods are those of Esposito et al. 2018. Without `count`,
    `admixture1`, `admixture2` and `pca` give the SNPs that meet their rule, and the others 8% of the SNPs,
    but 100 to 15,000. The admixture methods use `components`, or fit `k`. `original` makes `infocalc` and
    `fst` behave as Infocalc and PLINK do. `similarity` is the Procrustes similarity at which `pca` stops.

    >>> from tps_galaxy import simulate_transect
    >>> transect = simulate_transect(60, snps=500)
    >>> select_aims(transect.genotypes, samples=transect.samples, count=20).shape
    (20, 10)
    """
    require_choice("method", method, METHODS)
    if components is not None and method not in _COMPONENT_SCORES:
        raise InputError(f"{components.source}: only {' and '.join(_COMPONENT_SCORES)} use components")
    populations = label_populations(genotypes, samples, components)
    if method in _COMPONENT_SCORES:
        components = populations.components or fit_components(populations, k=k, seed=seed)
    if method == "pca" and (small := (np.bincount(populations.groups) < SMALLEST_POPULATION).sum()):
        log.info(f"Skipped {how_many(small, 'population')} of fewer than {SMALLEST_POPULATION}")

    wanted = count or default_count(populations.everyone.n_snps)
    order, scores = rank_snps(populations, method, wanted, components, original, similarity, seed)
    if count is None and method in _RULES and not (wanted := (scores >= 1).sum()):
        raise InputError(f"{genotypes.source}: no SNP meets the rule of {method}; --count gives the nearest")
    if method in _COUNT_SCORES and len(order) < len(scores):
        log.info(
            f"No score for {how_many(len(scores) - len(order), 'SNP')} with too few calls or no variation"
        )
    chosen = order[:wanted]
    if len(chosen) < wanted:
        log.info(f"{method} can choose only {len(chosen):,} of the {wanted:,} markers wanted")
    counted, total = (counts[chosen] for counts in populations.counts)
    frequencies = ratio(counted, total)
    table = populations.everyone.variants.take(chosen).to_table()
    return table.assign(
        score=[float(f"{score:.7g}") for score in scores[chosen]],
        call_rate=populations.call_rate[chosen].round(4),
        frequency=populations.frequency[chosen].round(4),
        highest_in=populations.names[np.nan_to_num(frequencies, nan=-1).argmax(axis=1)],
        lowest_in=populations.names[np.nan_to_num(frequencies, nan=2).argmin(axis=1)],
    )


def default_count(snps: int) -> int:
    return min(snps, int(np.clip(round(_DEFAULT_SHARE * snps), *_DEFAULT_COUNTS)))


def rank_snps(
    populations: Populations,
    method: str,
    count: int,
    components: Components | None,
    original: bool,
    similarity: float,
    seed: int,
) -> tuple[Ints, Floats]:
    """The SNPs that the method can score, best first and in a tie the most called; and every SNP's score."""
    if method in _COUNT_SCORES:
        scores = _COUNT_SCORES[method](populations, original=original)
        if not original:  # A handful of calls can differ perfectly by chance.
            scores[populations.call_rate < _LEAST_CALL_RATE] = np.nan
    elif method in _COMPONENT_SCORES and components is not None:
        scores = _COMPONENT_SCORES[method](components.frequencies)
    elif method == "pca":
        scores = pca_scores(populations, least_similarity=similarity)
    elif method == "greedy":
        scores = greedy_scores(populations, count=count)
    else:
        scores = np.random.default_rng(seed).random(populations.genotypes.n_snps)
    if np.isnan(scores).all():
        raise InputError(f"{populations.genotypes.source}: {method} can score none of its SNPs")
    return np.lexsort((-populations.call_rate, -scores))[: np.isfinite(scores).sum()], scores
