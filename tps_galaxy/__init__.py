"""Date ancient human genomes from their DNA. The functions are described in docs/api.md."""

from importlib import import_module
from typing import Any

from tps_galaxy.version import __version__

# Each name is imported on first use, so that a command loads only the libraries that it needs.
_MODULE_OF = {
    "InputError": "errors",
    "Components": "genotypes.profiles",
    "Genotypes": "genotypes.matrix",
    "Profiles": "genotypes.profiles",
    "Samples": "genotypes.samples",
    "Variants": "genotypes.variants",
    "fetch_panel": "dating.fetch",
    "read_components": "io.components",
    "read_markers": "io.markers",
    "read_profiles": "io.profiles",
    "read_samples": "io.samples",
    "write_components": "io.components",
    "write_profiles": "io.profiles",
    "write_samples": "io.samples",
    "write_table": "io.output",
    "find_tims": "markers.tims",
    "read_genes": "io.genes",
    "from_pandas_plink": "io.plink_arrays",
    "to_pandas_plink": "io.plink_arrays",
    "prepare": "genotypes.prepare",
    "harmonise": "genotypes.harmonise",
    "read_genotypes": "io.genotypes",
    "write_plink": "io.plink",
    "fit_ancestry": "ancestry.fit",
    "model_ancestry": "ancestry.sweep",
    "sweep_ancestry": "ancestry.sweep",
    "project": "ancestry.projection",
    "synthetic_genomes": "ancestry.synthetic",
    "classify_samples": "markers.classify",
    "evaluate_aims": "evaluation.aims",
    "select_aims": "markers.aims",
    "Dates": "dating.date",
    "Panel": "dating.panel",
    "calibrate": "dating.calibrate",
    "date_samples": "dating.date",
    "describe_panel": "dating.manifest",
    "read_panel": "dating.panel",
    "write_panel": "dating.panel",
    "run_demo": "evaluation.demo",
    "simulate_transect": "simulate",
    "evaluate_dating": "evaluation.dates",
    "build_components": "components.build",
    "components_from_genomes": "components.labelled",
    "read_admixture_components": "io.admixture_frequencies",
}

__all__ = ["__version__", *_MODULE_OF]


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
