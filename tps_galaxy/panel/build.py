"""Building a panel from dated genomes, or from their profiles."""

import pandas as pd

from tps_galaxy.dating.panel import Panel
from tps_galaxy.dating.published.intervals import fit_published_method
from tps_galaxy.dating.wording import NO_SKILL
from tps_galaxy.errors import InputError, log
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.kinship.families import join_families
from tps_galaxy.panel.assembly import assemble_panel
from tps_galaxy.panel.training import training_from_genotypes, training_from_profiles
from tps_galaxy.version import __version__
from tps_galaxy.work import threaded


@threaded
def calibrate(
    samples: Samples,
    *,
    genotypes: Genotypes | None = None,
    profiles: Profiles | None = None,
    components: Components | None = None,
    markers: Variants | None = None,
    tims: Variants | None = None,
    relatives: pd.DataFrame | None = None,
    oldest_bp: float | None = None,
    runs: int = 500,
    run_size: int = 400,
    prune: bool = True,
    name: str = "",
    genome_build: str = "",
    seed: int = 1,
    threads: int | None = None,
) -> Panel:
    """Build a panel for both dating methods, with intervals recalibrated on held-out sites.

    Give `genotypes`, with `components` or to have them built, or else `profiles`. `runs`, `run_size`, `prune`
    and `tims` concern the published method (Esposito et al. 2019) alone. `relatives`, a table as from
    `find_relatives`, joins families, which are held out together. `name` is printed with every date.

    To use only some SNPs, give them as `markers` rather than narrowing the genotypes first. Only then can
    the intervals allow for markers that were chosen by the same samples' dates, as TIMs are.

    >>> from tps_galaxy import simulate_transect
    >>> data = simulate_transect(100, snps=300, missing=(0, 0.3))
    >>> calibrate(data.samples, genotypes=data.genotypes, runs=5).manifest["references"]["count"]
    100
    """
    if relatives is not None:
        samples = join_families(samples, relatives)
    if genotypes is not None and profiles is None:
        training, checksums = training_from_genotypes(
            samples,
            genotypes,
            components=components,
            markers=markers,
            tims=tims,
            oldest_bp=oldest_bp,
            seed=seed,
        )
    elif profiles is not None and genotypes is None and components is markers is tims is None:
        training, checksums = training_from_profiles(samples, profiles, oldest_bp=oldest_bp)
    else:
        raise InputError("give either genotypes, with or without components and markers, or profiles alone")
    references = training.references
    published = fit_published_method(
        training.profiles,
        references=references,
        runs=runs,
        run_size=run_size,
        prune=prune,
        seed=seed,
    )
    simulated = samples.take(pd.Index(samples.ids).isin(references.ids)).simulated
    origin = {
        "name": name,
        "program_version": __version__,
        "parameters": {"runs": runs, "run_size": run_size, "prune": prune, "oldest_bp": oldest_bp},
        "seed": seed,
        "input_checksums": checksums,
        "genome_build": genome_build or ("simulated" if simulated else None),
    }
    panel = assemble_panel(training, published, origin)
    if not panel.model.estimator.has_skill:
        log.warning(NO_SKILL)
    return panel
