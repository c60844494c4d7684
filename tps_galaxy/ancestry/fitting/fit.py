"""Fitting the admixture model, at one K or over a range."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tps_galaxy.ancestry.engines import note_ploidy
from tps_galaxy.ancestry.fitting.cross_validation import cross_validation_errors
from tps_galaxy.ancestry.fitting.search import AncestryFit, Search
from tps_galaxy.arrays import Strings
from tps_galaxy.errors import InputError, log
from tps_galaxy.genotypes.harmonise.target import harmonise, usable_snps
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.work import threaded

_DEFAULT_FOLDS = 5
MOST_FOLDS = 100


@dataclass(frozen=True, eq=False)
class AncestryModels:
    """`summary` has a row for each fit: k, log_likelihood, cv_error, chosen."""

    fits: list[AncestryFit]
    chosen: AncestryFit
    summary: pd.DataFrame


@threaded
def fit_ancestry(
    genotypes: Genotypes,
    *,
    k: int | None = None,
    labels: Strings | None = None,
    start: Components | None = None,
    starts: int = 1,
    ploidy: str = "auto",
    engine: str = "builtin",
    seed: int = 1,
    threads: int | None = None,
) -> AncestryFit:
    """Fit the model of ADMIXTURE (Alexander, Novembre and Lange 2009) by maximum likelihood.

    The fit has `k` components on the usable autosomal SNPs, and is the best of `starts` runs. With `labels`,
    one per sample, it is supervised: a labelled sample belongs wholly to its label's component, and one with
    an empty label is free. With `start` it climbs from those components, and keeps their SNPs and names.
    Frequencies have shape (SNPs, K) and shares (samples, K).

    >>> from tps_galaxy import simulate_transect
    >>> fit_ancestry(simulate_transect(60, snps=500).genotypes, k=3).components.frequencies.shape
    (500, 3)
    """
    if labels is not None and start is not None:
        raise InputError("give labels or components to start from, not both")
    usable = usable_snps(genotypes) if start is None else harmonise(genotypes, start.variants).genotypes
    search = Search(usable, starts=starts, ploidy=ploidy, engine=engine, seed=seed)
    if start is None:
        return search.run(k, labels=labels)[0]
    if k not in (None, len(start.names)):
        raise InputError(f"{start.source}: there are {len(start.names)} components to start from, not {k}")
    return search.resumed(start)


@threaded
def sweep_ancestry(
    genotypes: Genotypes,
    *,
    ks: Sequence[int],
    starts: int = 1,
    ploidy: str = "auto",
    engine: str = "builtin",
    looseness: float = 1,
    seed: int = 1,
    threads: int | None = None,
) -> list[AncestryFit]:
    """An unsupervised `fit_ancestry` for each of `ks`, in that order, warm-started from the fit at K − 1.

    A fit stops when a round gains `looseness` × 10⁻⁹ per allele in log-likelihood.

    >>> from tps_galaxy import simulate_transect
    >>> fits = sweep_ancestry(simulate_transect(60, snps=500).genotypes, ks=[2, 3])
    >>> fits[0].log_likelihood < fits[1].log_likelihood
    True
    """
    search = Search(usable_snps(genotypes), starts=starts, ploidy=ploidy, engine=engine, seed=seed)
    rising = sorted(set(ks))
    fit_of = dict(zip(rising, search.unsupervised(rising, looseness), strict=True))
    return [fit_of[k] for k in ks]


@threaded
def model_ancestry(
    genotypes: Genotypes,
    *,
    k: int | None = None,
    k_max: int | None = None,
    samples: Samples | None = None,
    supervise: str | None = None,
    starts: int = 1,
    cv_folds: int | None = None,
    ploidy: str = "auto",
    engine: str = "builtin",
    seed: int = 1,
    threads: int | None = None,
) -> AncestryModels:
    """Fit `k` components, or each K from `k` to `k_max`, and choose the least cross-validation error.

    `supervise` names the column of `samples` that holds the labels; see `fit_ancestry`. Cross-validation
    (Alexander and Lange 2011) has five folds for a range of K and none otherwise, unless `cv_folds` says.
    Without it the largest K is chosen.

    >>> from tps_galaxy import simulate_transect
    >>> model_ancestry(simulate_transect(60, snps=500).genotypes, k=1, k_max=2).summary["k"].tolist()
    [1, 2]
    """
    if cv_folds is None:
        cv_folds = 0 if k_max in (None, k) else _DEFAULT_FOLDS
    if cv_folds and not 2 <= cv_folds <= MOST_FOLDS:
        raise InputError(f"cross-validation takes 2 to {MOST_FOLDS} folds, or 0 for none, not {cv_folds}")
    labels = None
    if supervise is not None:
        if samples is None:
            raise InputError(f"a supervised fit needs a sample table with the column {supervise!r}")
        labels = samples.for_ids(genotypes.ids, genotypes.source).text(supervise).astype(str).astype(object)
        log.info(
            f"{np.count_nonzero(labels != ''):,} of {len(labels):,} samples have a label in {supervise!r}"
        )

    search = Search(usable_snps(genotypes), starts=starts, ploidy=ploidy, engine=engine, seed=seed)
    note_ploidy(genotypes.ids, search.cohort.counts)
    if engine == "admixture" and ploidy == "auto" and (search.cohort.counts.ploidy == 1).any():
        log.info("ADMIXTURE counts a pseudo-haploid call as two alleles; the builtin engine counts it as one")
    fits = search.run(k, k_max=k_max, labels=labels)

    errors, best = np.full(len(fits), np.nan), len(fits) - 1
    if cv_folds:
        fixed = None if labels is None else labels != ""
        errors = cross_validation_errors(search, fits, folds=cv_folds, fixed=fixed, seed=seed)
        best = int(errors.argmin())
    summary = pd.DataFrame(
        {
            "k": [len(fit.components.names) for fit in fits],
            "log_likelihood": [round(fit.log_likelihood, 1) for fit in fits],
            "cv_error": errors.round(6),
            "chosen": np.where(np.arange(len(fits)) == best, "yes", "no"),
        }
    )
    for row in summary.itertuples():
        error = f", cross-validation error {row.cv_error:.5f}" if cv_folds else ""
        mark = " (written)" if len(fits) > 1 and row.chosen == "yes" else ""
        log.info(f"K = {row.k}: log-likelihood {row.log_likelihood:,.1f}{error}{mark}")
    return AncestryModels(fits, fits[best], summary)
