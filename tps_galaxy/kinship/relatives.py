"""Degrees of kinship for all pairs of a file."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bools, Floats, Ints
from tps_galaxy.errors import InputError, how_many, log
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.kinship.baseline import FEWEST_FOR_BASELINE, Baseline, fit_baseline
from tps_galaxy.kinship.families import DEGREES, join_labels
from tps_galaxy.kinship.mismatch import measure_mismatches
from tps_galaxy.work import chunks, threaded

MOST_SAMPLES = 40_000
FEWEST_SNPS = 1_000
_FEW_SAMPLES = 12
_MOST_UNDECIDED = 1_000_000
_OUTCOMES = np.array([*DEGREES, "undecided", "unrelated"], dtype=object)
_UNDECIDED, _UNRELATED = 4, 5
# The four degrees, then the fourth degree and strangers, who both count as unrelated. Damage and
# contamination can only lower kinship, so a little less is expected than the pedigree gives.
_KINSHIP = 0.95 * np.array([1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 32, 0])
_SPREAD_BY_SEGMENTS = np.array([0, 0.016, 0.016, 0.013, 0.01, 0])
_SPREAD_BY_ERRORS = 0.004 + 0.06 * _KINSHIP
_RELATIVES_EACH = np.array([0.2, 1, 1, 1, 2])
_LARGEST_ERROR = np.array([0.13, 0.05, 0.03, 0.016])


@dataclass(frozen=True, eq=False, repr=False)
class Relatives:
    """`table` has the pairs that were not found unrelated, closest first. `counts` has all pairs by outcome.

    `unrelated` holds `kinship` and `snps_used` for a few thousand of the other pairs.
    """

    table: pd.DataFrame
    counts: dict[str, int]
    unrelated: pd.DataFrame

    def __repr__(self) -> str:
        names = {name: f"{name} degree" for name in DEGREES[1:]}
        outcomes = ", ".join(f"{count:,} {names.get(name, name)}" for name, count in self.counts.items())
        return f"{how_many(sum(self.counts.values()), 'pair')}: {outcomes}"


@threaded
def find_relatives(
    genotypes: Genotypes, *, samples: Samples | None = None, threads: int | None = None
) -> Relatives:
    """Find copies of one person, and relatives to the third degree, from the autosomes.

    Calls may be pseudo-haploid, diploid or both. The `site` column of `samples` helps to tell a small people
    from a family. The method is in docs/methods/relatives.md.

    >>> from tps_galaxy import simulate_transect
    >>> simulated = simulate_transect(40, snps=10_000, missing=(0, 0.3))
    >>> found = find_relatives(simulated.genotypes)
    >>> found.counts["first"] == len(set(simulated.samples.text("family")) - {""})
    True
    """
    count, ids, source = genotypes.n_samples, genotypes.ids, genotypes.source
    if not 2 <= count <= MOST_SAMPLES:
        raise InputError(f"{source}: has {how_many(count, 'sample')}, but 2 to {MOST_SAMPLES:,} are needed")
    autosomes = genotypes.take(snps=genotypes.variants.chrom <= 22)
    if not autosomes.n_snps:
        raise InputError(f"{source}: has no SNPs on the autosomes")
    blank = np.full(count, "", dtype=object)
    sites = blank if samples is None else samples.for_ids(ids, source).text("site")
    baseline = fit_baseline(measure_mismatches(autosomes), sites)
    if count < _FEW_SAMPLES and (count >= FEWEST_FOR_BASELINE or baseline.mismatches.counts.ploidy.max() < 2):
        kind = "a baseline" if count < FEWEST_FOR_BASELINE else "a sure baseline, so kin may be missed"
        log.info(f"{source}: {count} samples are too few for {kind}. Add unrelated people of like ancestry")
    # The share of the genome that relatives have in common varies more, the fewer chromosomes are seen.
    shares = np.bincount(autosomes.variants.chrom)[1:] / autosomes.n_snps
    spread = np.hypot(_SPREAD_BY_SEGMENTS * max(1, 4 * float(np.linalg.norm(shares))), _SPREAD_BY_ERRORS)
    pairs, counts = _all_pairs(baseline, spread)
    if counts[_UNDECIDED] > _MOST_UNDECIDED:
        log.info(f"Only the {_MOST_UNDECIDED:,} undecided pairs that are likeliest to be kin are listed")

    first, second, outcome = (pairs.pop(name).to_numpy() for name in ("first", "second", "outcome"))
    table = pd.DataFrame({"id1": ids[first], "id2": ids[second], "degree": _OUTCOMES[outcome], **pairs})
    family = join_labels(ids, blank, table[outcome < _UNDECIDED])
    table = table.assign(family=np.where(outcome < _UNDECIDED, family[first], "")).round(4)
    drawn = table.loc[outcome == _UNRELATED, ["kinship", "snps_used"]]
    return Relatives(table[outcome != _UNRELATED], dict(zip(_OUTCOMES, counts.tolist(), strict=True)), drawn)


def _all_pairs(baseline: Baseline, spread: Floats) -> tuple[pd.DataFrame, Ints]:
    """The pairs to list or to draw, closest first, and the count of each outcome."""
    everyone = np.arange(len(baseline.places))
    counts, kept = np.zeros(len(_OUTCOMES), dtype=int), []
    for rows in chunks(len(everyone), 128):
        later, shared = everyone[rows.start :], baseline.mismatches.shared[rows, rows.start :]
        kinship, error = baseline.kinship(everyone[rows], later)
        upper, drawn = everyone[rows, None] < later, np.zeros(shared.shape, dtype=bool)
        drawn.flat[:: len(everyone) ** 2 // 10_000 + 1] = True
        # Nearly all pairs are plainly unrelated, and need no probability.
        plain = (kinship < 0.03) & _rules_out_second_degree(kinship, error, shared) & ~drawn
        cells = np.nonzero(upper & ~plain)
        pairs = _classify(np.minimum(kinship[cells], 0.5), error[cells], shared[cells], spread, len(everyone))
        counts += np.bincount(pairs["outcome"], minlength=len(counts))
        counts[_UNRELATED] += (upper & plain).sum()
        pairs = pairs.assign(first=later[cells[0]], second=later[cells[1]])
        kept.append(pairs[(pairs["outcome"] != _UNRELATED) | drawn[cells]])
        if sum(map(len, kept)) > 2 * _MOST_UNDECIDED:
            kept = [_closest_first(kept)]
    return _closest_first(kept), counts


def _closest_first(parts: list[pd.DataFrame]) -> pd.DataFrame:
    pairs = pd.concat(parts).sort_values(["outcome", "probability"], ascending=[True, False])
    undecided = pairs["outcome"] == _UNDECIDED
    return pairs[~undecided | (undecided.cumsum() <= _MOST_UNDECIDED)].reset_index(drop=True)


def _rules_out_second_degree(kinship: Floats, error: Floats, shared: Floats) -> Bools:
    return (shared >= FEWEST_SNPS) & (kinship + 2 * error < 1 / 8)


def _classify(kinship: Floats, error: Floats, shared: Floats, spread: Floats, people: int) -> pd.DataFrame:
    """P(degree) ∝ prior × N(kinship; the degree's kinship, error² + spread²).

    The spread is that of real relatives about their degree's kinship, since they inherit long segments.
    """
    prior, variance = _RELATIVES_EACH / max(people, 30), np.minimum(error, 1e3)[:, None] ** 2 + spread**2
    scores = np.log(variance) + (kinship[:, None] - _KINSHIP) ** 2 / variance
    chances = np.r_[prior, 1 - prior.sum()] * np.exp((scores.min(axis=1, keepdims=True) - scores) / 2)
    chances /= chances.sum(axis=1, keepdims=True)
    chances, strangers = chances[:, : len(DEGREES)], chances[:, -1]
    degree, best, related = chances.argmax(axis=1), chances.max(axis=1), chances.sum(axis=1)
    called = (shared >= FEWEST_SNPS) & (error <= _LARGEST_ERROR[degree]) & (strangers < 0.01)
    called &= best > np.where(variance[:, 2] > 0.028**2, 0.8, 0.5)  # More SNPs would settle a near thing.
    unrelated = (related < 0.5) & _rules_out_second_degree(kinship, error, shared)
    columns = {
        "outcome": np.select([called, unrelated], [degree, _UNRELATED], _UNDECIDED),
        "probability": np.where(called, best, related),
        "kinship": np.where(shared > 0, kinship, np.nan).astype(float),
        "snps_used": shared.astype(int),
        "kinship_se": np.where(shared > 0, error, np.nan).astype(float),
    }
    return pd.DataFrame(columns)
