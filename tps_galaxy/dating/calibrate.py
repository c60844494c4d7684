"""Building a panel from dated genomes, or from their profiles."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from tps_galaxy.components.build import build_components
from tps_galaxy.components.held_out import components_without
from tps_galaxy.dating.centring import pooled_frequencies
from tps_galaxy.dating.distribution import quantiles
from tps_galaxy.dating.ensemble import Ensemble, Queries, date_distributions
from tps_galaxy.dating.ensemble_fit import fit_ensemble
from tps_galaxy.dating.held_out_profiles import hold_out_profiles, project_matched
from tps_galaxy.dating.manifest import describe_model
from tps_galaxy.dating.novelty import fit_gap_limits, fit_misfit_limit
from tps_galaxy.dating.panel import FORMAT, FORMAT_VERSION, GenotypeModel, Model, Panel, ProfileModel
from tps_galaxy.dating.places import measure_reach
from tps_galaxy.dating.published_intervals import fit_published_method
from tps_galaxy.dating.rechoosing import rechoose, refit_components, rescore
from tps_galaxy.dating.references import References, choose_references, describe_references
from tps_galaxy.dating.scores_fit import fit_scorer, score_targets
from tps_galaxy.dating.sketch import find_twins, sketch_references
from tps_galaxy.dating.thinning import Thinned, thinned_profiles, thinned_scores
from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.arrays import Floats, Ints
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.harmonise import harmonise, select_markers, usable_snps
from tps_galaxy.genotypes.matching import match_snps
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import assign_folds
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.version import __version__
from tps_galaxy.work import chunks, parallel_map

_FOLDS = 10


@dataclass(frozen=True, eq=False)
class _Evidence:
    """What the references' genotypes or profiles yield. `shares` are their held-out profiles."""

    references: References
    folds: Ints
    projected: Profiles
    shares: Floats
    ladder: list[Thinned]
    genotype_model: GenotypeModel | None
    checksums: dict[str, str]


def calibrate(
    samples: Samples,
    *,
    genotypes: Genotypes | None = None,
    profiles: Profiles | None = None,
    components: Components | None = None,
    markers: Variants | None = None,
    tims: Variants | None = None,
    oldest_bp: float | None = None,
    runs: int = 500,
    run_size: int = 400,
    prune: bool = True,
    genome_build: str = "",
    seed: int = 1,
    threads: int | None = None,
) -> Panel:
    """Build a panel for both dating methods, with intervals calibrated on held-out sites.

    Give `genotypes`, with `components` or to have them built, or else `profiles`. `runs`, `run_size`, `prune`
    and `tims` concern the published method (Esposito et al. 2019) alone. By default, stragglers older than
    14,000 BP are no references; `oldest_bp` sets that bound by hand.

    To use only some SNPs, give them as `markers` rather than narrowing the genotypes first. Only then can
    the intervals allow for markers that were chosen by the same samples' dates, as TIMs are.

    >>> from tps_galaxy import simulate_transect
    >>> data = simulate_transect(100, snps=300, missing=(0, 0.3))
    >>> calibrate(data.samples, genotypes=data.genotypes, runs=5).manifest["references"]["count"]
    100
    """
    # One BLAS thread, so that the panel is the same to the bit however many threads share the work.
    with threadpool_limits(1):
        if genotypes is not None and profiles is None:
            found = _from_genotypes(samples, genotypes, components, markers, tims, oldest_bp, seed, threads)
        elif profiles is not None and genotypes is None and components is markers is tims is None:
            found = _from_profiles(samples, profiles, oldest_bp, seed)
        else:
            raise InputError(
                "give either genotypes, with or without components and markers, or profiles alone"
            )
        references = found.references
        published = fit_published_method(
            found.shares, ladder=found.ladder, references=references, folds=found.folds // 2, runs=runs,
            run_size=run_size, prune=prune, seed=seed, threads=threads,
        )  # fmt: skip
        from_profiles = _fit_profile_model(found, seed, threads)
        if (genetic := found.genotype_model) is None:
            ensemble, features, worth = from_profiles.ensemble, np.sqrt(found.shares), references.snps
        else:
            ensemble, features, worth = genetic.ensemble, genetic.scores.held_out, genetic.scores.worth
        queries = Queries(features, worth, references.places, np.arange(len(references)))
        held_out = _held_out_dates(ensemble, queries, references, threads)
    model = Model(
        references, measure_reach(references), held_out[1], from_profiles, found.genotype_model, published
    )
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "program_version": __version__,
        "parameters": {"runs": runs, "run_size": run_size, "prune": prune, "oldest_bp": oldest_bp},
        "seed": seed,
        "input_checksums": {"samples": _checksum([samples.table.to_csv().encode()]), **found.checksums},
        "genome_build": genome_build or None,
        **describe_model(model, genome_only=held_out[0]),
    }
    return Panel(model, manifest)


def _from_profiles(samples: Samples, profiles: Profiles, oldest_bp: float | None, seed: int) -> _Evidence:
    samples = samples.for_ids(profiles.ids, profiles.source)
    snps = profiles.snp_counts
    rows = choose_references(samples, snps=snps, oldest_bp=oldest_bp)
    references = describe_references(samples.take(rows), snps=snps[rows])
    shares = profiles.shares[rows]
    return _Evidence(
        references,
        assign_folds(references.sites, _FOLDS, seed=seed),
        profiles.take(rows),
        shares,
        list(thinned_profiles(shares[None], snps[None, rows], references)),
        None,
        {"profiles": _checksum([shares.tobytes()])},
    )


def _from_genotypes(
    samples: Samples,
    genotypes: Genotypes,
    components: Components | None,
    markers: Variants | None,
    tims: Variants | None,
    oldest_bp: float | None,
    seed: int,
    threads: int | None,
) -> _Evidence:
    samples = samples.for_ids(genotypes.ids, genotypes.source)
    pool = genotypes
    if markers is not None:
        genotypes = select_markers(genotypes, markers)
    genotypes = (
        usable_snps(genotypes) if components is None else harmonise(genotypes, components.variants).genotypes
    )
    rows = choose_references(samples, snps=count_calls(genotypes).called.astype(float), oldest_bp=oldest_bp)
    samples, genotypes = samples.take(rows), genotypes.take(samples=rows).load()
    if components is None:
        components = build_components(genotypes, samples=samples, seed=seed, threads=threads).components
    genotypes = replace(genotypes, variants=components.variants)

    projected = project_matched(genotypes, components, threads)
    frequencies, called = pooled_frequencies(genotypes)
    sketch = sketch_references(genotypes, frequencies=frequencies, called=called)
    references = describe_references(samples, snps=projected.snp_counts, twins=find_twins(sketch))
    folds = assign_folds(references.sites, _FOLDS, seed=seed)
    pool = pool.take(snps=pool.variants.autosomal, samples=rows)
    rechosen = [] if markers is None else rechoose(genotypes, pool=pool, references=references, folds=folds)
    if rechosen:
        fits = refit_components(rechosen, profiles=projected, folds=folds, threads=threads)
    else:
        without_each = components_without(genotypes, components=components, folds=folds, threads=threads)
        fits = ((genotypes, without) for without in without_each)
    held_out = hold_out_profiles(fits, references=references, folds=folds, seed=seed, threads=threads)
    # Shares at markers chosen by date would carry each site's date into the other sites' targets.
    targets = score_targets(references, held_out.shares[0, :, : 0 if rechosen else None])
    fit = fit_scorer(
        genotypes, references, frequencies=frequencies, targets=targets, seed=seed, threads=threads
    )
    if rechosen:
        scores = rescore(
            rechosen, references=references, targets=targets, folds=folds, seed=seed, threads=threads
        )
        fit = replace(fit, held_out=scores)
    model = GenotypeModel(
        components=replace(components, source="the panel's components"),
        scores=fit,
        sketch=sketch,
        misfit_limit=fit_misfit_limit(held_out.misfits, held_out.shares[0]),
        tims=np.empty(0, dtype=int) if tims is None else np.unique(match_snps(genotypes, tims).rows),
        ensemble=fit_ensemble(thinned_scores(fit, seed), references, seed=seed, threads=threads),
    )
    return _Evidence(
        references,
        folds,
        projected,
        held_out.shares[0],
        list(thinned_profiles(held_out.shares, held_out.snps, references)),
        model,
        {"genotypes": _checksum(packed.tobytes() for _, packed in genotypes.blocks())},
    )


def _fit_profile_model(found: _Evidence, seed: int, threads: int | None) -> ProfileModel:
    # Square roots even out the noise of large and small shares.
    ladder: Iterator[Thinned] = (replace(rung, features=np.sqrt(rung.features)) for rung in found.ladder)
    return ProfileModel(
        names=found.projected.names,
        components_id=found.projected.components_id,
        held_out=found.shares,
        projected=found.projected.shares,
        gap_limits=fit_gap_limits(found.ladder, found.shares),
        ensemble=fit_ensemble(ladder, found.references, seed=seed, threads=threads),
    )


def _held_out_dates(
    ensemble: Ensemble, queries: Queries, references: References, threads: int | None
) -> Floats:
    """Each reference's median and 95% interval, without and with its place: shape (2, references, 3)."""

    def date(part: slice) -> Floats:
        cdfs = date_distributions(ensemble, queries.take(part), references)
        return np.array([quantiles(cdf, references.grid)[:, ::2] for cdf in cdfs])

    parts = parallel_map(date, chunks(len(references), 128), threads=threads, label="Dating the references")
    return np.concatenate(list(parts), axis=1)


def _checksum(content: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in content:
        digest.update(part)
    return f"sha256:{digest.hexdigest()}"
