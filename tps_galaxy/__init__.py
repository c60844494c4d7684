"""Date ancient human genomes from their DNA. The functions are described in docs/api.md."""

from importlib import import_module
from typing import Any

from tps_galaxy.version import __version__

# Each name is imported on first use, so that a command loads only the libraries that it needs.
_MODULE_OF = {
    "fit_ancestry": "ancestry.fitting.fit",
    "model_ancestry": "ancestry.fitting.fit",
    "sweep_ancestry": "ancestry.fitting.fit",
    "project": "ancestry.projection",
    "synthetic_genomes": "ancestry.synthetic",
    "DateDistribution": "chronology.distribution",
    "calibrate_radiocarbon": "chronology.radiocarbon",
    "build_components": "components.build",
    "components_from_genomes": "components.labelled",
    "date_samples": "dating.date",
    "DateEstimator": "dating.estimator.date_estimator",
    "Panel": "dating.panel",
    "EstimatorSettings": "dating.settings",
    "Dates": "dating.table",
    "InputError": "errors",
    "evaluate_aims": "evaluation.aims.evaluate",
    "evaluate_dating": "evaluation.dates.evaluate",
    "run_demo": "demo.run",
    "harmonise": "genotypes.harmonise.target",
    "Genotypes": "genotypes.matrix",
    "Components": "genotypes.profiles",
    "Profiles": "genotypes.profiles",
    "Samples": "genotypes.samples",
    "Variants": "genotypes.variants",
    "write_distributions": "io.exports.distributions",
    "write_janno_dates": "io.exports.janno",
    "write_oxcal": "io.exports.oxcal",
    "write_plink": "io.genotypes.plink",
    "from_pandas_plink": "io.genotypes.plink_arrays",
    "to_pandas_plink": "io.genotypes.plink_arrays",
    "read_genotypes": "io.genotypes.read",
    "read_admixture_components": "io.tables.admixture_frequencies",
    "read_components": "io.tables.components",
    "write_components": "io.tables.components",
    "read_genes": "io.tables.genes",
    "read_markers": "io.tables.markers",
    "read_profiles": "io.tables.profiles",
    "write_profiles": "io.tables.profiles",
    "read_relatives": "io.tables.relatives",
    "read_sample_tables": "io.tables.samples.read",
    "read_samples": "io.tables.samples.read",
    "write_samples": "io.tables.samples.read",
    "write_table": "io.tables.write",
    "join_families": "kinship.families",
    "find_relatives": "kinship.relatives",
    "Relatives": "kinship.relatives",
    "classify_samples": "markers.aims.classify",
    "select_aims": "markers.aims.select",
    "find_tims": "markers.tims.find",
    "calibrate": "panel.build",
    "fetch_panel": "panel.fetch",
    "read_panel": "panel.file",
    "write_panel": "panel.file",
    "describe_panel": "panel.manifest",
    "prepare": "preparation.prepare",
    "simulate_transect": "simulate",
    "Chronology": "site_dating.chronology",
    "build_chronology": "site_dating.chronology",
}

__all__ = ["__version__", *_MODULE_OF]


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
