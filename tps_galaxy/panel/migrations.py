"""Opening the panels of earlier releases."""

from itertools import count, takewhile
from typing import Any

import numpy as np

from tps_galaxy.dating.features.coverage import ThinnedFeatures
from tps_galaxy.dating.panel import Panel
from tps_galaxy.errors import log
from tps_galaxy.panel.assembly import GenotypeTraining, Training, assemble_panel
from tps_galaxy.panel.manifest import checksum_of
from tps_galaxy.panel.schema import GENOTYPES, MODEL, PUBLISHED, Array, Arrays

_RENAMED = {
    "genotypes.scores.full_worth": "genotypes.scores.all_snps",
    "genotypes.scores.worth": "genotypes.scores.effective_snps",
}


def from_version_1(stored: Arrays, manifest: dict[str, Any]) -> Panel:
    """Version 1 holds every reference's out-of-fold features, so today's estimator is fitted to those.

    All else, the published method included, is taken as it is. It has no names of sites.
    """
    log.info("The panel is of format 1, so it is refitted on opening. 'tps panel upgrade' stores the result")
    names = tuple(str(name) for name in _numbered(stored, "profiles.names.{}"))
    arrays = {_RENAMED.get(key, key): array for key, array in stored.items()}
    arrays.update(Array("text").write("references.site_names", [""] * len(stored["references.dates"])))
    arrays.update(Array("names").write("genotypes.components.names", names))
    arrays.update(Array("label").write("genotypes.components.source", "the panel's components"))
    lengths: dict[str, int] = {}
    references = MODEL.parts["references"].read("references", arrays, lengths)

    genetic = None
    if "genotypes.tims" in arrays:
        parts = ("components", "scores", "sketch", "misfit_limit", "tims")
        genetic = GenotypeTraining(
            *(GENOTYPES.parts[key].read(f"genotypes.{key}", arrays, lengths) for key in parts)
        )
    # The square roots of the profiles were kept at several SNP counts, if there were genotypes to thin.
    roots = _numbered(stored, "profiles.ensemble.rungs.{}.features")[1:] if genetic else []
    counts = _numbered(stored, "profiles.ensemble.rungs.{}.snps")[1 : 1 + len(roots)]
    profiles = ThinnedFeatures(
        np.array([stored["profiles.held_out"], *np.square(roots)]),
        np.minimum(references.snps, np.array([np.inf, *counts])[:, None]),
    )
    identity = stored.get("profiles.components_id")
    training = Training(
        references,
        names,
        None if identity is None else str(identity),
        stored["profiles.projected"],
        profiles,
        genetic,
    )
    origin = {"name": "", **manifest, "checksum": checksum_of(stored)}
    return assemble_panel(training, PUBLISHED.read("published", arrays, lengths), origin)


def _numbered(stored: Arrays, pattern: str) -> list[Any]:
    return [stored[key] for key in takewhile(stored.__contains__, map(pattern.format, count()))]
