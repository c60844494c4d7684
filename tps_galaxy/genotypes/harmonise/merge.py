"""Merging sets of genotypes that hold different samples, and joining those that hold different SNPs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bytes, Ints, Strings
from tps_galaxy.errors import InputError, examples, how_many, log, require_choice
from tps_galaxy.genotypes.harmonise.matching import Matches, match_snps
from tps_galaxy.genotypes.harmonise.target import Harmonised, align
from tps_galaxy.genotypes.matrix import CallSource, Genotypes, snp_chunks
from tps_galaxy.genotypes.packing import row_bytes, select_samples
from tps_galaxy.genotypes.variants import LETTERS, NOT_A_BASE, UNKNOWN_LETTER, Variants

MERGE_SNPS = ("all", "shared", "first")
# Files that were cut by region may share a few SNPs at their edges.
_MOST_OVERLAP = 0.02


def merge_genotypes(
    sets: Sequence[Genotypes], *, snps: str = "all", rename_repeats: bool = False
) -> Harmonised:
    """Put the samples of several sets side by side, lazily.

    `snps` keeps the SNPs of `all` sets, those `shared` by all, or those of the `first`. A SNP takes its
    position and strand from the first set that has it. An ID that comes again in a later set is an error,
    unless `rename_repeats` lets it gain the ending _2, _3 and so on. The counts are by `source`.
    """
    require_choice("choice of SNPs", snps, MERGE_SNPS)
    ids = _merged_ids(sets, rename_repeats)
    target, matches = _gather_snps(sets, snps)
    target, owner = _settle_alleles(sets, target, matches)
    parts = [
        align(one, target, matched, own_strand=(owner == number) | (owner < 0))
        for number, (one, matched) in enumerate(zip(sets, matches, strict=True))
    ]
    calls = SideBySide(
        [part.genotypes.calls for part in parts], np.cumsum([0, *(one.n_samples for one in sets)])
    )
    groups = np.concatenate([one.ids if one.groups is None else one.groups for one in sets])
    counts = pd.concat(
        [part.counts.assign(source=part.genotypes.source) for part in parts], ignore_index=True
    )
    genotypes = Genotypes(ids, target, calls, "the merged genotypes", groups)
    return Harmonised(genotypes, counts[["source", "outcome", "snps"]])


def join_parts(sets: Sequence[Genotypes]) -> list[Genotypes]:
    """Join the sets that hold other SNPs of the same samples, such as one file for each chromosome."""
    alike: dict[frozenset[str], list[Genotypes]] = {}
    for one in sets:
        alike.setdefault(frozenset(one.ids), []).append(one)
    whole = {}
    for first, *others in (parts for parts in alike.values() if len(parts) > 1):
        parts = [first, *(one.take(samples=pd.Index(one.ids).get_indexer(first.ids)) for one in others)]
        variants = Variants.concatenate([one.variants for one in parts])
        overlap = variants.repeated.sum() - sum(one.variants.repeated.sum() for one in parts)
        if overlap <= _MOST_OVERLAP * len(variants):
            calls = _OneAfterAnother(
                [one.calls for one in parts], np.cumsum([0, *(one.n_snps for one in parts)])
            )
            source, unread = f"{first.source} and {len(others)} more", sum(one.unread_snps for one in parts)
            whole[first] = Genotypes(first.ids, variants, calls, source, first.groups, unread)
            sets = [one for one in sets if one not in others]
    return [whole.get(one, one) for one in sets]


@dataclass(frozen=True, eq=False)
class _OneAfterAnother:
    """The SNPs of `parts[i]` are those from `bounds[i]` up to `bounds[i + 1]`."""

    parts: list[CallSource]
    bounds: Ints

    def read(self, snps: Ints, samples: Ints) -> Bytes:
        result = np.empty((len(snps), row_bytes(len(samples))), dtype=np.uint8)
        part_of = self.bounds.searchsorted(snps, side="right") - 1
        for part in np.unique(part_of):
            result[part_of == part] = self.parts[part].read(
                snps[part_of == part] - self.bounds[part], samples
            )
        return result


def _merged_ids(sets: Sequence[Genotypes], rename_repeats: bool) -> Strings:
    taken, ids = {name for one in sets for name in one.ids}, dict[str, None]()
    for one in sets:
        repeats = [name for name in one.ids if name in ids]
        if repeats and not rename_repeats:
            raise InputError(
                f"{one.source}: an earlier set has the same IDs: {examples(repeats)}. "
                "To keep both copies, use --rename-repeats"
            )
        if repeats:
            log.info(
                f"{one.source}: {how_many(len(repeats), 'repeated ID')} gained a number: {examples(repeats)}"
            )
        for name in one.ids:
            free = (f"{name}_{copy}" for copy in count(2) if f"{name}_{copy}" not in taken)
            chosen = next(free) if name in ids else name
            taken.add(chosen)
            ids[chosen] = None
    return np.array(list(ids), dtype=object)


def _distinct_snps(variants: Variants) -> Variants:
    bases = variants.take((variants.letters != NOT_A_BASE).all(axis=0))
    return bases.take(~bases.repeated)


def _gather_snps(sets: Sequence[Genotypes], snps: str) -> tuple[Variants, list[Matches]]:
    """The merged SNPs in the order of the genome, and each set's matches with them."""
    target = _distinct_snps(sets[0].variants)
    for one in sets[1:]:
        matches = match_snps(one, target)
        if snps == "shared":
            target = target.take(np.unique(matches.snps))
        elif snps == "all":
            new = _distinct_snps(one.variants.take(np.delete(np.arange(one.n_snps), matches.rows)))
            if matches.other_build and len(new):
                log.info(
                    f"{one.source}: {len(new):,} SNPs that only it has get position 0: its build differs"
                )
                new = replace(new, pos=np.zeros_like(new.pos))
            target = _distinct_snps(Variants.concatenate([target, new]))
    target = target.take(np.lexsort((target.pos, target.chrom)))
    matched = [match_snps(one, target) for one in sets]
    for one, matches in zip(sets, matched, strict=True):
        if left := one.n_snps - len(matches.rows):
            log.info(f"{one.source}: {left:,} of its SNPs and indels are not in the merged set")
    return target, matched


def _settle_alleles(
    sets: Sequence[Genotypes], target: Variants, matches: list[Matches]
) -> tuple[Variants, Ints]:
    """Give each SNP the alleles of its owner, the first set that knows two.

    Where none does, as among lone pseudo-haploid samples, it gets the two commonest letters and owner -1.
    """
    owner, letters = np.full(len(target), -1), np.empty((2, len(target)), dtype=int)
    seen = np.zeros((NOT_A_BASE + 1, len(target)), dtype=np.int32)
    for number, (one, matched) in enumerate(zip(sets, matches, strict=True)):
        own = one.variants.letters[:, matched.rows]
        offered = np.flatnonzero(one.variants.two_bases[matched.rows] & (owner[matched.snps] < 0))
        snps, first = np.unique(matched.snps[offered], return_index=True)
        owner[snps], letters[:, snps] = number, own[:, offered[first]]
        seen[own, matched.snps] += (own != NOT_A_BASE).all(axis=0)
    seen = seen[:UNKNOWN_LETTER, owner < 0]
    commonest = np.argsort(-seen, axis=0, kind="stable")[[1, 0]]
    letters[:, owner < 0] = np.where(np.take_along_axis(seen, commonest, 0) > 0, commonest, UNKNOWN_LETTER)
    counted, other = np.array(LETTERS, dtype=object)[letters]
    return replace(target, counted_allele=counted, other_allele=other), owner


@dataclass(frozen=True, eq=False)
class SideBySide:
    """The samples of `sets[i]` are those from `bounds[i]` up to `bounds[i + 1]`."""

    sets: list[CallSource]
    bounds: Ints

    def read(self, snps: Ints, samples: Ints) -> Bytes:
        result = np.empty((len(snps), row_bytes(len(samples))), dtype=np.uint8)
        set_of = self.bounds.searchsorted(samples, side="right") - 1
        members = {number: np.flatnonzero(set_of == number) for number in np.unique(set_of)}
        places, width = np.empty_like(samples), 0
        for chosen in members.values():
            places[chosen] = 4 * width + np.arange(len(chosen))
            width += row_bytes(len(chosen))
        for block in snp_chunks(len(snps), 4 * width) if members else ():
            parts = [
                self.sets[number].read(snps[block], samples[chosen] - self.bounds[number])
                for number, chosen in members.items()
            ]
            result[block] = select_samples(np.hstack(parts), places)
        return result
