"""From the files that a user has to one clean set: merged, annotated, checked, and filtered on request."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bools
from tps_galaxy.errors import InputError, examples, how_many, log
from tps_galaxy.genotypes.centring import pooled_frequencies
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.harmonise.merge import join_parts, merge_genotypes
from tps_galaxy.genotypes.harmonise.target import select_markers, select_transversions
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.variants import UNKNOWN_LETTER, Variants
from tps_galaxy.preparation.quality import check_quality
from tps_galaxy.work import threaded

_MOST_ONE_ALLELE_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Prepared:
    """`samples`, `genotypes` and `quality` hold the same samples in one order. A merge adds its `counts`."""

    samples: Samples
    genotypes: Genotypes | None = None
    quality: pd.DataFrame | None = None
    counts: pd.DataFrame | None = None


@threaded
def prepare(
    sets: Sequence[Genotypes] = (),
    *,
    samples: Samples | None = None,
    merge_snps: str = "all",
    rename_repeats: bool = False,
    markers: Variants | None = None,
    transversions_only: bool = False,
    keep: Collection[str] | None = None,
    remove: Collection[str] | None = None,
    oldest_bp: float | None = None,
    youngest_bp: float | None = None,
    region: Sequence[float] | None = None,
    countries: Collection[str] | None = None,
    max_sample_missing: float | None = None,
    max_snp_missing: float | None = None,
    threads: int | None = None,
) -> Prepared:
    """Merge sets of genotypes, join the sample table, and check each sample. Either may be given alone.

    Filters apply only if given, in the order of the keywords. `region` is south, north, west and east in
    degrees. A sample without a date or a place fails a filter on it.

    >>> from tps_galaxy import simulate_transect
    >>> simulated = simulate_transect(40, snps=500)
    >>> prepared = prepare([simulated.genotypes], samples=simulated.samples, remove=["SIM00001"])
    >>> prepared.genotypes.n_samples, set(prepared.quality["ploidy"].tolist())
    (39, {1})
    """
    sets = join_parts(sets)
    genotypes, counts = (sets[0] if sets else None), None
    if len(sets) > 1:
        merged = merge_genotypes(sets, snps=merge_snps, rename_repeats=rename_repeats)
        genotypes, counts = merged.genotypes, merged.counts
    samples = _annotate(genotypes, samples)
    tests = _tests_of_ids(samples, keep, remove) | _tests_of_dates(samples, oldest_bp, youngest_bp)
    kept = _passing(tests | _tests_of_places(samples, region, countries), len(samples), "samples")
    samples = samples.take(kept)
    if genotypes is None:
        if transversions_only or any(
            one is not None for one in (markers, max_sample_missing, max_snp_missing)
        ):
            raise InputError("the filters on SNPs and on missing calls need --genotypes")
        return Prepared(samples)

    genotypes = genotypes.take(samples=kept)
    if markers is not None:
        genotypes = select_markers(genotypes, markers)
    if transversions_only:
        _require_both_alleles(genotypes)
        genotypes = select_transversions(genotypes)
    if max_sample_missing is not None:
        missing = (genotypes.n_snps - count_calls(genotypes).called) / genotypes.n_snps
        kept = _passing(
            {"with too many missing calls": missing <= max_sample_missing}, len(samples), "samples"
        )
        genotypes, samples = genotypes.take(samples=kept), samples.take(kept)
    if max_snp_missing is not None:
        missing = (len(samples) - pooled_frequencies(genotypes)[1]) / len(samples)
        kept = _passing({"with too many missing calls": missing <= max_snp_missing}, genotypes.n_snps, "SNPs")
        genotypes = genotypes.take(snps=kept)
    return Prepared(samples, genotypes, check_quality(genotypes), counts)


def _annotate(genotypes: Genotypes | None, samples: Samples | None) -> Samples:
    if genotypes is None:
        if samples is None:
            raise InputError("there is nothing to prepare: give --genotypes, --samples or both")
        return samples
    if samples is not None:
        return samples.for_ids(genotypes.ids, genotypes.source)
    groups = genotypes.ids if genotypes.groups is None else genotypes.groups
    population = np.where((groups == genotypes.ids) | (groups == "0"), "", groups)
    return Samples(pd.DataFrame({"id": genotypes.ids, "population": population}), genotypes.source)


def _require_both_alleles(genotypes: Genotypes) -> None:
    """Keeping only the SNPs at which a few samples happen to differ would bias their dates."""
    one_allele = ((genotypes.variants.letters == UNKNOWN_LETTER).sum(axis=0) == 1).sum()
    if one_allele > _MOST_ONE_ALLELE_SHARE * genotypes.n_snps:
        raise InputError(
            f"{genotypes.source}: {one_allele:,} of its SNPs name only one allele, so transversions cannot "
            "be told here. Give --transversions-only to 'tps date' or 'tps project' instead"
        )


def _tests_of_ids(
    samples: Samples, keep: Collection[str] | None, remove: Collection[str] | None
) -> dict[str, Bools]:
    tests = {}
    for listed, wanted, failure in (
        (keep, True, "not on the list to keep"),
        (remove, False, "on the list to remove"),
    ):
        if listed is not None:
            tests[failure] = pd.Index(samples.ids).isin(listed) == wanted
            if unknown := sorted(set(listed) - set(samples.ids)):
                if set(samples.ids).issuperset(name.rpartition(" ")[2] for name in unknown):
                    raise InputError(
                        f"the list to {'keep' if wanted else 'remove'} has a family before each ID, as in "
                        f"{examples(unknown, 1)}; give the IDs alone, one on each line"
                    )
                log.info(f"No sample has {how_many(len(unknown), 'listed ID')}: {examples(unknown)}")
    return tests


def _tests_of_dates(samples: Samples, oldest_bp: float | None, youngest_bp: float | None) -> dict[str, Bools]:
    dates, tests = samples.numbers("date_bp"), {}
    if oldest_bp is not None or youngest_bp is not None:
        tests["without a date"] = np.isfinite(dates)
    if oldest_bp is not None:
        tests[f"older than {oldest_bp:,g} BP"] = dates <= oldest_bp
    if youngest_bp is not None:
        tests[f"younger than {youngest_bp:,g} BP"] = dates >= youngest_bp
    return tests


def _tests_of_places(
    samples: Samples, region: Sequence[float] | None, countries: Collection[str] | None
) -> dict[str, Bools]:
    tests = {}
    if region is not None:
        (south, north, west, east), (lat, lon) = region, samples.places.T
        if not -90 <= south <= north <= 90:
            raise InputError("a region is SOUTH NORTH WEST EAST in degrees, with -90 ≤ SOUTH ≤ NORTH ≤ 90")
        between = np.logical_and if west <= east else np.logical_or  # The latter crosses the date line.
        tests["without a place"] = np.isfinite(lat + lon)
        tests["outside the region"] = (lat >= south) & (lat <= north) & between(lon >= west, lon <= east)
    if countries:
        stated = pd.Index([name.casefold() for name in samples.text("country")])
        tests["from other countries"] = stated.isin([name.casefold() for name in countries])
        if unknown := [name for name in countries if name.casefold() not in stated]:
            log.info(f"No sample is from {examples(unknown)}")
    return tests


def _passing(tests: dict[str, Bools], count: int, things: str) -> Bools:
    """Those that pass every test. The others are counted under the first that they fail."""
    kept, reasons = np.ones(count, dtype=bool), []
    for failure, passed in tests.items():
        if failed := (kept & ~passed).sum():
            reasons.append(f"{failed:,} {failure}")
        kept &= passed
    if not kept.any():
        raise InputError(f"the filters leave none of the {count:,} {things}: {'; '.join(reasons)}")
    if reasons:
        log.info(f"Kept {kept.sum():,} of {count:,} {things}. Left out: {'; '.join(reasons)}")
    return kept
