"""The one step that brings genotypes to the SNPs and alleles of a target, and the choice of SNPs to use."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bools, Ints
from tps_galaxy.errors import InputError, how_many, log
from tps_galaxy.genotypes.harmonise.matching import Matches, match_snps
from tps_galaxy.genotypes.harmonise.strands import (
    CallsByLetter,
    Fit,
    Readings,
    Strand,
    find_strands,
    read_letters,
)
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.variants import NOT_A_BASE, Variants

_FEWEST_TO_TEST = 30
_LITTLE_OVERLAP = 0.05
_ONE_STRAND_SHARE = 0.85
# The alleles of unrelated SNPs fit on one strand or the other in up to two cases of three.
_LEAST_FITTING_BY_ID = 0.75
_LEAST_FITTING_BY_POSITION = 0.9


@dataclass(frozen=True, eq=False)
class Harmonised:
    """`counts` has the columns `outcome` and `snps`. All rows but the last add up to the target's SNPs."""

    genotypes: Genotypes
    counts: pd.DataFrame


def harmonise(genotypes: Genotypes, target: Variants) -> Harmonised:
    """A lazy view of the genotypes that has exactly the target's SNPs and counts the target's alleles.

    SNPs are matched by ID or position, and calls by letter. A call that cannot be matched is missing, as are
    all calls off the autosomes. A sample's calls depend on that sample and the target alone.

    >>> from tps_galaxy import simulate_transect
    >>> genotypes = simulate_transect(8, snps=100).genotypes
    >>> counts = harmonise(genotypes.take(snps=slice(60)), genotypes.variants).counts
    >>> counts[counts["snps"] > 0].to_numpy().tolist()
    [['matched', 60], ['absent', 40]]
    """
    if genotypes.variants is target:
        return Harmonised(genotypes, _as_table({"matched": len(target)}))
    return align(genotypes, target, match_snps(genotypes, target), left_out=target.chrom > 22)


def align(
    genotypes: Genotypes,
    target: Variants,
    matches: Matches,
    *,
    left_out: Bools | None = None,
    own_strand: Bools | None = None,
) -> Harmonised:
    """`harmonise`, given the matches. The SNPs in `own_strand` took their letters from these data."""
    if left_out is not None:
        matches = matches.take(~left_out[matches.snps])
    own_letters = genotypes.variants.letters.take(matches.rows, axis=1)
    readings = read_letters(own_letters, target.letters.take(matches.snps, axis=1))
    if own_strand is not None:
        trusted = own_strand[matches.snps]
        readings.rules[:, trusted] = readings.rules[Strand.SAME, trusted]
        readings.telling[trusted] = readings.ambiguous[trusted] = False
    chosen, first = _best_rows(matches.snps, readings.fit)
    repeats = len(matches.rows) - first.sum()
    matches, readings = matches.take(chosen), readings.take(chosen)
    best = readings.take(first)
    _require_fitting_alleles(genotypes, matches.take(first), best)

    strands, strays = find_strands(genotypes, matches.rows, readings)
    bounds = np.append(0, np.bincount(matches.snps, minlength=len(target)).cumsum())
    calls = CallsByLetter(genotypes.calls, matches.rows, bounds, readings.rules, strands)

    counts = _outcomes(best, strands)
    counts["left out: not autosomal"] = 0 if left_out is None else left_out.sum()
    counts["absent"] = len(target) - sum(counts.values())
    counts["repeated records"] = repeats
    log.info(f"{genotypes.source}, at the {len(target):,} SNPs needed: {_in_words(counts)}")
    if hardly_overlap(len(best.fit), genotypes, target):
        log.info(f"The two sets of SNPs hardly overlap: only {len(best.fit):,} are in both")
    _log_notes(matches, readings, strands, strays)
    return Harmonised(replace(genotypes, variants=target, calls=calls, unread_snps=0), _as_table(counts))


def hardly_overlap(shared: int, genotypes: Genotypes, target: Variants) -> bool:
    """Whether the SNPs in both are a small share of even the smaller set."""
    return shared < _LITTLE_OVERLAP * min(len(target), genotypes.n_snps + genotypes.unread_snps)


def _best_rows(snps: Ints, fit: Ints) -> tuple[Ints, Bools]:
    """In the target's order, each SNP's best row and any second that is as good; and which are the former."""
    order = np.argsort(snps * len(Fit) + fit, kind="stable")
    first = np.diff(snps[order], prepend=-1) > 0
    second = ~first & np.roll(first, 1) & (np.diff(fit[order], prepend=0) == 0)
    return order[first | second], first[first | second]


def _require_fitting_alleles(genotypes: Genotypes, matches: Matches, readings: Readings) -> None:
    """Refuse SNPs that share only a name or a position with the target's, as those of another build do."""
    if (readings.fit == Fit.NOT_A_SNP).all():
        raise InputError(
            f"{genotypes.source}: none of the {len(matches.rows):,} SNPs that match is autosomal with "
            "alleles written as A, C, G or T"
        )
    fits = np.bincount(readings.fit[readings.telling], minlength=len(Fit))
    same, flipped = (
        fits[[Fit.BOTH, Fit.ONE_KNOWN]].sum(),
        fits[[Fit.BOTH_FLIPPED, Fit.ONE_KNOWN_FLIPPED]].sum(),
    )
    tested = same + flipped + fits[Fit.THIRD_ALLELE]
    if tested < _FEWEST_TO_TEST or max(same, flipped) >= _ONE_STRAND_SHARE * tested:
        return
    fitting = fits[Fit.BOTH] + fits[Fit.BOTH_FLIPPED]
    pairs = fitting + fits[Fit.THIRD_ALLELE]
    # An ID such as 1:752566 is only a position.
    if (
        sum(":" not in name for name in genotypes.variants.snp[matches.rows[matches.by_id]])
        >= _FEWEST_TO_TEST
    ):
        believable = fitting >= _LEAST_FITTING_BY_ID * pairs or fits[Fit.THIRD_ALLELE] < _FEWEST_TO_TEST
    else:
        # A single letter always fits one strand or the other, so it proves nothing.
        believable = fitting >= _LEAST_FITTING_BY_POSITION * max(pairs, tested / 2)
    if not believable:
        raise InputError(
            f"{genotypes.source}: at {tested - same:,} of {tested:,} matching SNPs its alleles are not those "
            "expected, and a change of strand does not explain it. Likely it is on another genome build, or "
            "its SNP IDs are not rs IDs"
        )


def _outcomes(readings: Readings, strands: Ints) -> dict[str, int]:
    """What became of each SNP. It counts as used if any sample's calls can be used."""
    present = set(strands.tolist())
    same = readings.fit <= Fit.ONE_KNOWN
    opposite = (readings.fit == Fit.BOTH_FLIPPED) | (readings.fit == Fit.ONE_KNOWN_FLIPPED)
    undecided = same & readings.ambiguous & (present == {Strand.MIXED})
    turned = same & readings.ambiguous & (Strand.SAME not in present) & ~undecided
    kept, flipped = same & ~undecided & ~turned, (opposite & (present != {Strand.SAME})) | turned
    swapped = readings.swapped ^ turned
    outcomes = {
        "matched": kept & ~swapped,
        "swapped": kept & swapped,
        "flipped": flipped & ~swapped,
        "flipped and swapped": flipped & swapped,
        "used in part: a third allele": readings.fit == Fit.THIRD_ALLELE,
        "left out: letters fit neither allele": opposite & ~flipped,
        "left out: A/T or C/G on an unknown strand": undecided,
        "left out: no calls": readings.fit == Fit.NO_ALLELES,
        "left out: indel": readings.fit == Fit.NOT_A_SNP,
    }
    return {name: int(snps.sum()) for name, snps in outcomes.items()}


def _log_notes(matches: Matches, readings: Readings, strands: Ints, strays: int) -> None:
    if matches.other_build:
        log.info("Its positions are of another genome build, so SNPs were matched by ID and alleles")
    elif not matches.by_id.all():
        log.info(f"{how_many((~matches.by_id).sum(), 'SNP was', 'SNPs were')} matched by position")
    if strays:
        log.info(
            f"{how_many(strays, 'call was', 'calls were')} dropped for a letter that fits neither allele"
        )
    mixed = (strands == Strand.MIXED).sum()
    if readings.ambiguous.any() and 0 < mixed < len(strands):
        log.info(
            f"{readings.ambiguous.sum():,} A/T and C/G SNPs were left out for the "
            f"{mixed:,} of {how_many(len(strands), 'sample')} whose calls do not show one strand"
        )


def _as_table(counts: Mapping[str, int]) -> pd.DataFrame:
    return pd.DataFrame({"outcome": list(counts), "snps": list(counts.values())})


def _in_words(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def usable_snps(genotypes: Genotypes) -> Genotypes:
    """The SNPs that a model can be fitted on: autosomal, with two known bases, and each only once."""
    variants = genotypes.variants
    indel = (variants.letters == NOT_A_BASE).any(axis=0)
    usable = variants.autosomal & variants.two_bases
    repeated = variants.take(usable).repeated
    counts = {
        "not autosomal": (~variants.autosomal).sum(),
        "with alleles other than A, C, G and T": (variants.autosomal & indel).sum(),
        "with fewer than two alleles": (variants.autosomal & ~indel & ~usable).sum(),
        "repeated or multi-allelic": repeated.sum(),
    }
    usable[usable] = ~repeated
    if not usable.any():
        raise InputError(f"{genotypes.source}: none of its SNPs can be used: {_in_words(counts)}")
    if usable.all():
        return genotypes
    log.info(f"{genotypes.source}: {usable.sum():,} SNPs are used. Left out: {_in_words(counts)}")
    return genotypes.take(snps=usable)


def select_markers(genotypes: Genotypes, markers: Variants) -> Genotypes:
    """The SNPs that are among the markers, by ID or position, in the genotypes' own order."""
    matches = match_snps(genotypes, markers)
    log.info(f"{genotypes.source} has {len(pd.unique(matches.snps)):,} of the {len(markers):,} markers")
    return replace(genotypes.take(snps=matches.rows), unread_snps=0)


def select_transversions(genotypes: Genotypes, target: Variants | None = None) -> Genotypes:
    """The SNPs that deamination cannot change.

    Pass the `target` that the genotypes will be harmonised to, if there is one: the file of a lone
    pseudo-haploid sample names one allele of each SNP, which does not tell.
    """
    if target is None:
        rows: Ints = np.flatnonzero(genotypes.variants.two_bases & ~genotypes.variants.transition)
    else:
        matches = match_snps(genotypes, target)
        rows = matches.rows[(target.two_bases & ~target.transition)[matches.snps]]
    if not len(rows):
        raise InputError(f"{genotypes.source}: none of its SNPs is known to be a transversion")
    log.info(f"Transversions only: {len(rows):,} SNPs of {genotypes.source} are left")
    return replace(genotypes.take(snps=rows), unread_snps=0)
