"""What a panel learns from: its references, and their features as if each one's site were new."""

from dataclasses import replace

import numpy as np

from tps_galaxy.ancestry.projection import project_matched
from tps_galaxy.components.build import build_components
from tps_galaxy.components.held_out import components_without
from tps_galaxy.dating.checks.novelty import MisfitLimit
from tps_galaxy.dating.features.coverage import ThinnedFeatures
from tps_galaxy.dating.features.nested_selection import nested_markers, nested_scores, refit_components
from tps_galaxy.dating.features.profiles import out_of_fold_profiles
from tps_galaxy.dating.features.ridge import fit_scores
from tps_galaxy.dating.features.targets import date_and_place
from tps_galaxy.dating.references import choose_references, describe_references
from tps_galaxy.errors import how_many, log
from tps_galaxy.genotypes.centring import pooled_frequencies
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.harmonise.matching import match_snps
from tps_galaxy.genotypes.harmonise.target import harmonise, select_markers, usable_snps
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.kinship.sketch import find_twins, sketch_references
from tps_galaxy.panel.assembly import GenotypeTraining, Training
from tps_galaxy.panel.manifest import input_checksums
from tps_galaxy.panel.snp_choice import MOST_SNPS, assay_indicators, choose_snps


def training_from_profiles(
    samples: Samples, profiles: Profiles, *, oldest_bp: float | None
) -> tuple[Training, dict[str, str]]:
    """The training data, and the checksums of the inputs."""
    samples = samples.for_ids(profiles.ids, profiles.source)
    snps = profiles.snp_counts
    rows = choose_references(samples, snps=snps, oldest_bp=oldest_bp)
    references, shares = describe_references(samples.take(rows), snps=snps[rows]), profiles.shares[rows]
    versions = ThinnedFeatures(shares[None], references.snps[None])
    training = Training(references, profiles.names, profiles.components_id, shares, versions, None)
    return training, input_checksums(samples, profiles=[shares.tobytes()])


def training_from_genotypes(
    samples: Samples,
    pool: Genotypes,
    *,
    components: Components | None,
    markers: Variants | None,
    tims: Variants | None,
    oldest_bp: float | None,
    seed: int,
) -> tuple[Training, dict[str, str]]:
    """The training data, and the checksums of the inputs."""
    samples = samples.for_ids(pool.ids, pool.source)
    genotypes = pool if markers is None else select_markers(pool, markers)
    genotypes = (
        usable_snps(genotypes) if components is None else harmonise(genotypes, components.variants).genotypes
    )
    # Whoever the table allows is read once, at the chosen SNPs alone. Their coverage then decides.
    rows = np.flatnonzero(samples.soundly_dated)
    rows = rows[np.argsort(samples.ids[rows])]
    most = MOST_SNPS if components is None and markers is None else genotypes.n_snps
    snps = choose_snps(genotypes.take(samples=rows), samples.take(rows), most=most)
    genotypes, counts = genotypes.take(snps=snps, samples=rows).load(), np.zeros(len(samples))
    counts[rows] = count_calls(genotypes).called
    chosen = choose_references(samples, snps=counts, oldest_bp=oldest_bp)
    samples, genotypes = samples.take(chosen), genotypes.take(samples=np.isin(rows, chosen)).load()
    frequencies, called = pooled_frequencies(genotypes)
    if not (covered := called > 0).all():
        log.info(
            f"Left {how_many((~covered).sum(), 'SNP')} out of the panel, having no call in any reference"
        )
        genotypes = genotypes.take(snps=covered).load()
        snps, frequencies, called = snps[covered], frequencies[covered], called[covered]
    sketch = sketch_references(genotypes, frequencies=frequencies, called=called)
    references = describe_references(samples, snps=counts[chosen], twins=find_twins(sketch))
    folds = references.folds(seed)
    narrowed = markers is not None or components is not None
    source = pool.take(snps=pool.variants.autosomal, samples=chosen) if narrowed else genotypes
    nested = nested_markers(genotypes, pool=source, references=references, folds=folds)

    if components is None:
        components = build_components(genotypes, samples=samples, quick=True, seed=seed).components
        components_id = components.fingerprint()
    else:
        components_id, components = components.fingerprint(), components.take(snps)
    projected = project_matched(genotypes, components)
    if nested:
        fits = refit_components(nested, profiles=projected, folds=folds)
    else:
        others = components_without(genotypes, components=components, folds=folds, shares=projected.shares)
        fits = ((genotypes, without) for without in others)
    profiles, misfits = out_of_fold_profiles(fits, references=references, folds=folds, seed=seed)

    # Ancestry at markers chosen by date would carry each site's date into the others' targets.
    targets = np.hstack([date_and_place(references), profiles.features[0, :, : 0 if nested else None]])
    scores = fit_scores(
        genotypes,
        references,
        frequencies=frequencies,
        targets=targets,
        assays=assay_indicators(samples),
        factors=not nested,
        seed=seed,
    )
    if nested:
        held_out = nested_scores(nested, references=references, targets=targets, folds=folds, seed=seed)
        scores = replace(scores, held_out=held_out)
    genetic = GenotypeTraining(
        components=replace(components, source="the panel's components"),
        scores=scores,
        sketch=sketch,
        misfit_limit=MisfitLimit.fit(misfits, profiles.features[0]),
        tims=np.empty(0, dtype=int) if tims is None else np.unique(match_snps(genotypes, tims).rows),
    )
    training = Training(references, projected.names, components_id, projected.shares, profiles, genetic)
    return training, input_checksums(
        samples, genotypes=(packed.tobytes() for _, packed in genotypes.blocks())
    )
