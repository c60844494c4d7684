"""Each sample's share of fixed components."""

from dataclasses import replace
from typing import Any

import numpy as np

from tps_galaxy.ancestry.engines import ENGINES, note_ploidy, require_size
from tps_galaxy.ancestry.likelihood import bounded_frequencies
from tps_galaxy.ancestry.misfit import measure_misfits
from tps_galaxy.ancestry.shares import TILE_SAMPLES, best_shares
from tps_galaxy.arrays import Floats, Selection
from tps_galaxy.errors import InputError, examples, log, require_choice
from tps_galaxy.genotypes.counts import SampleCounts, count_calls
from tps_galaxy.genotypes.harmonise.target import harmonise
from tps_galaxy.genotypes.matrix import Genotypes, PackedCalls
from tps_galaxy.genotypes.plausibility import IMPLAUSIBLE, survey_calls
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.work import even_chunks, parallel_map, thread_count, threaded

TARGETS = ("frequencies", "synthetic")
_BATCH_CALLS, _BATCH_SAMPLES = 1 << 27, 1024


@threaded
def project(
    genotypes: Genotypes,
    *,
    components: Components,
    engine: str = "builtin",
    against: str = "frequencies",
    checks: bool = True,
    seed: int = 1,
    threads: int | None = None,
) -> Profiles:
    """Estimate each sample's shares of fixed components by maximum likelihood (Alexander et al. 2009).

    SNPs are matched to the components' first. The shares have shape (samples, components), and are NaN for a
    sample without calls. With the builtin engine they depend on that sample's calls alone. With `checks`
    the profiles also hold what tells whether a sample can be dated: its ploidy, misfit and plausibility.

    `against="synthetic"` is the way of the TPS paper: supervised ADMIXTURE with 15 genomes drawn from each
    component. There the samples move the frequencies too, so a result depends on its batch and on `seed`.

    >>> from tps_galaxy import fit_ancestry, simulate_transect
    >>> genotypes = simulate_transect(60, snps=500).genotypes
    >>> project(genotypes, components=fit_ancestry(genotypes, k=3).components).shares.shape
    (60, 3)
    """
    require_choice("engine", engine, ENGINES)
    require_choice("target", against, TARGETS)
    require_size(len(components.names), components.source)
    if against == "synthetic" and engine != "admixture":
        raise InputError("projecting against synthetic genomes needs the admixture engine")
    matched = harmonise(genotypes, components.variants).genotypes
    given = None
    if engine != "builtin":
        from tps_galaxy.ancestry.admixture import admixture_shares

        given = admixture_shares(matched := matched.load(), components, against == "synthetic", seed)
    found = _in_batches(matched, bounded_frequencies(components.frequencies), given, checks)
    counts = SampleCounts(found["snps_used"], found.pop("heterozygous"))
    if genotypes.variants is not components.variants:
        note_ploidy(matched.ids, counts)
        if checks and len(refused := matched.ids[found["implausible"]]):
            log.info(f"No date can come from {examples(refused)}: {IMPLAUSIBLE}")
    fingerprint = components.fingerprint(engine if against == "frequencies" else f"{engine}-{against}")
    return Profiles(matched.ids, components.names, components_id=fingerprint, ploidy=counts.ploidy, **found)


def project_matched(
    genotypes: Genotypes, components: Components, snps: Selection | None = None, checks: bool = False
) -> Profiles:
    """Project genotypes that are known to have the components' SNPs and alleles, at `snps` or at all."""
    if snps is not None:
        genotypes, components = genotypes.take(snps=snps), components.take(snps)
    return project(replace(genotypes, variants=components.variants), components=components, checks=checks)


def _in_batches(
    genotypes: Genotypes, frequencies: Floats, given: Floats | None, checks: bool
) -> dict[str, Any]:
    """The arrays of `Profiles`, and the counts of heterozygous calls. Shares are fitted unless `given`."""

    def project_batch(samples: slice) -> dict[str, Any]:
        packed = genotypes.calls.read(np.arange(genotypes.n_snps), np.arange(genotypes.n_samples)[samples])
        counts = count_calls(Genotypes(genotypes.ids[samples], genotypes.variants, PackedCalls(packed)))
        if given is None:
            shares = best_shares(packed, frequencies, heterozygous=counts.heterozygous > 0)
        else:
            shares = given[samples]
        shares[counts.called == 0] = np.nan
        found = {"shares": shares, "snps_used": counts.called, "heterozygous": counts.heterozygous}
        if checks:
            misfits = measure_misfits(packed, shares=shares, frequencies=frequencies)
            survey = survey_calls(packed, shares=shares, frequencies=frequencies, called=counts.called)
            found |= {"misfit": misfits.values, "misfit_variance": misfits.variances, **survey._asdict()}
        return found

    most = min(_BATCH_CALLS // max(genotypes.n_snps, 1), _BATCH_SAMPLES)
    batches = even_chunks(genotypes.n_samples, most, multiple=TILE_SAMPLES, workers=thread_count())
    parts = list(parallel_map(project_batch, batches or [slice(0)], label="Projecting"))
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
