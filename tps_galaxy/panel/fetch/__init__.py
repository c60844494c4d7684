"""Panels that are built from public data."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from tps_galaxy.dating.panel import Panel
from tps_galaxy.errors import InputError, require_choice
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.io.output import FilePath
from tps_galaxy.panel.build import calibrate
from tps_galaxy.panel.fetch.aadr import download_aadr, read_aadr
from tps_galaxy.panel.fetch.eurasia import download_eurasia
from tps_galaxy.work import threaded

PANELS = ("aadr", "eurasia")


@threaded
def fetch_panel(
    name: str,
    *,
    annotation: Samples | None = None,
    genotypes: FilePath | None = None,
    dataverse_version: str | None = None,
    region: Sequence[float] | None = None,
    cache: FilePath | None = None,
    mirror: str | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> Panel:
    """Download public genomes and their dates, check their hashes, and build their panel.

    "aadr" is the Allen Ancient DNA Resource: its latest release, a `dataverse_version`, or the files on disk
    that `genotypes` and `annotation` give. `region` (south, north, west and east) narrows it.
    "eurasia" is the TPS paper's data, to which an AADR `annotation` adds sites, places and kin.

    `cache` keeps the downloads, by default in ~/.cache/tps-galaxy. `mirror` stands in for the server.
    The manifest records the `name`, `release`, `input_checksums` and `citation`.
    """
    require_choice("panel", name, PANELS)
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "tps-galaxy")
    folder = Path(cache or user_cache, name).expanduser()
    if name == "eurasia":
        if genotypes or dataverse_version or region:
            raise InputError("--genotypes, --dataverse-version and --region are for the panel 'aadr' only")
        sources = download_eurasia(folder, mirror, annotation)
    elif not genotypes:
        sources = download_aadr(folder, mirror, dataverse_version, annotation, region)
    elif annotation and not dataverse_version:
        sources = read_aadr(genotypes, annotation, region)
    else:
        raise InputError("--genotypes needs the release's .anno as --annotation, and no --dataverse-version")
    inside = pd.Index(sources.genotypes.ids).isin(sources.samples.ids)
    panel = calibrate(
        sources.samples,
        genotypes=sources.genotypes.take(samples=inside) if region and inside.any() else sources.genotypes,
        components=sources.components,
        name=name,
        genome_build="GRCh37",
        seed=seed,
    )
    provenance = {
        "release": sources.release,
        "region": list(region) if region else None,
        "input_checksums": panel.manifest["input_checksums"] | sources.checksums,
        "citation": sources.citation,
    }
    return replace(panel, manifest=panel.manifest | provenance)
