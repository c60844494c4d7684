"""Dating samples against a panel."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tps_galaxy.chronology.distribution import DateDistribution
from tps_galaxy.dating.panel import Model, Panel
from tps_galaxy.dating.queries import queries_from_genotypes, queries_from_profiles
from tps_galaxy.dating.table import Dates, date_batch
from tps_galaxy.errors import InputError, log, require_choice
from tps_galaxy.genotypes.harmonise.target import hardly_overlap, harmonise
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Profiles
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.work import even_chunks, parallel_map, thread_count, threaded

METHODS = ("ensemble", "published")
_BATCH_CALLS, _BATCH_PAIRS, _BATCH_SAMPLES = 1 << 27, 1 << 22, 512


@threaded
def date_samples(
    panel: Panel,
    *,
    genotypes: Genotypes | None = None,
    profiles: Profiles | None = None,
    samples: Samples | None = None,
    method: str = "ensemble",
    prior_range: Sequence[float] | None = None,
    allow_unlisted: bool = False,
    threads: int | None = None,
) -> Dates:
    """Date each sample from its `genotypes` or its `profiles`, or say why the panel cannot.

    `samples` may give find spots, which the default method uses, and stated dates, which are tested but
    have no part in the estimates. A table that lists none of the samples is an error, unless
    `allow_unlisted`. `prior_range`, the samples' youngest and oldest possible date BP, replaces the prior.
    A sample's result depends on that sample and the panel alone.

    >>> from tps_galaxy import calibrate, simulate_transect
    >>> data = simulate_transect(102, snps=300, missing=(0, 0.3))
    >>> panel = calibrate(data.samples, genotypes=data.genotypes.take(samples=slice(100)), runs=5)
    >>> date_samples(panel, genotypes=data.genotypes.take(samples=slice(100, None))).table["id"].tolist()
    ['SIM00101', 'SIM00102']
    """
    require_choice("method", method, METHODS)
    model = panel.model
    if method == "published" and model.published is None:
        raise InputError(f"{panel.source}: it has too few directly dated references for the published method")
    if method == "published" and prior_range:
        raise InputError("the published method has no prior, so it cannot take a prior range")
    given: Genotypes | Profiles
    if genotypes is not None and profiles is None:
        given, shared_snps = _matched_genotypes(genotypes, panel)
    elif profiles is not None and genotypes is None:
        given, shared_snps = _matched_profiles(profiles, panel), None
    else:
        raise InputError("give either genotypes or profiles")
    if not len(given.ids):
        raise InputError(f"{given.source}: there are no samples")
    facts = _facts(samples, given, allow_unlisted)
    namesakes = pd.Index(model.references.ids).get_indexer(given.ids)
    bounds = (min(prior_range), max(prior_range)) if prior_range else None

    def date_rows(rows: slice) -> Dates:
        if isinstance(given, Profiles):
            queries = queries_from_profiles(given.take(rows), model, namesakes[rows])
        else:
            assert model.genotypes is not None
            queries = queries_from_genotypes(
                given.take(samples=rows), model, model.genotypes, namesakes[rows]
            )
        queries, listed = replace(queries, shared_snps=shared_snps), samples is not None
        return date_batch(queries, facts.take(rows), panel, method=method, prior_range=bounds, listed=listed)

    batches = list(parallel_map(date_rows, _batches(len(facts), model), label="Dating"))
    return Dates(
        table=pd.concat([batch.table for batch in batches], ignore_index=True),
        distribution=DateDistribution.concatenate([batch.distribution for batch in batches]),
        genome_only=DateDistribution.concatenate([batch.genome_only for batch in batches]),
        likelihood=DateDistribution.concatenate([batch.likelihood for batch in batches]),
        genome_likelihood=DateDistribution.concatenate([batch.genome_likelihood for batch in batches]),
        shares=np.concatenate([batch.shares for batch in batches]),
        neighbours=np.concatenate([batch.neighbours for batch in batches]),
        samples=facts,
    )


def _facts(samples: Samples | None, given: Genotypes | Profiles, allow_unlisted: bool) -> Samples:
    if samples is not None:
        try:
            return samples.for_ids(given.ids, given.source)
        except InputError as error:
            if not allow_unlisted:
                raise
            log.info(f"{error}, so all are dated by their genomes alone")
    return Samples(pd.DataFrame({"id": given.ids}))


def _batches(samples: int, model: Model) -> list[slice]:
    """As large as memory allows, and about as many for each thread."""
    snps = 1 if model.genotypes is None else len(model.genotypes.components.variants)
    most = min(_BATCH_SAMPLES, _BATCH_CALLS // snps, _BATCH_PAIRS // len(model.references))
    return even_chunks(samples, most, multiple=32, workers=thread_count())


def _matched_genotypes(genotypes: Genotypes, panel: Panel) -> tuple[Genotypes, int | None]:
    """The genotypes at the panel's SNPs, and how many of those their file has, if it is hardly any."""
    if panel.model.genotypes is None:
        raise InputError(
            f"{panel.source}: this panel was built from profiles, so it cannot date genotypes: "
            "run 'tps project' with the components behind those profiles, and date the result with --profiles"
        )
    target = panel.model.genotypes.components.variants
    matched = harmonise(genotypes, target)
    shared = len(target) - int(matched.counts.set_index("outcome")["snps"].get("absent", 0))
    return matched.genotypes, shared if hardly_overlap(shared, genotypes, target) else None


def _matched_profiles(profiles: Profiles, panel: Panel) -> Profiles:
    names, expected = panel.model.profiles.names, panel.model.profiles.components_id
    if profiles.components_id != expected:
        raise InputError(
            f"{profiles.source}: its components_id ({profiles.components_id or 'none'}) is not that of "
            f"{panel.source} ({expected or 'none'}): profiles on other components would get wrong dates"
        )
    if sorted(profiles.names) != sorted(names):
        raise InputError(
            f"{profiles.source}: its components ({', '.join(profiles.names)}) are not those of "
            f"{panel.source} ({', '.join(names)})"
        )
    return replace(
        profiles, names=names, shares=profiles.shares[:, [profiles.names.index(name) for name in names]]
    )
