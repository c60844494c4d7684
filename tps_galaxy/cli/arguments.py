"""From a parsed command line to the keywords of its API function."""

import argparse
from contextlib import suppress
from typing import Any

from tps_galaxy.cli.options import InputPath
from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.harmonise.target import select_markers, select_transversions
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.io.genotypes.files import find_files
from tps_galaxy.io.genotypes.read import read_genotypes
from tps_galaxy.io.output import FilePath
from tps_galaxy.io.tables.samples.read import read_sample_tables

_GENOTYPE_OPTIONS = ("genotypes", "from_genomes", "references")


class Arguments(argparse.Namespace):
    def keywords(self, *, at_components: bool = False, **given: Any) -> dict[str, Any]:
        """All but those `given` come from the options, with their files read.

        Genotypes are read at the SNPs of a panel, or with `at_components` at those of the components.
        """
        wanted = [name for name in self.keyword_names if name not in given]
        given |= {name: self._read(name) for name in wanted if name != "genotypes"}
        if "genotypes" in wanted:
            genetic = given["panel"].model.genotypes if given.get("panel") else None
            components = given["components"] if at_components else genetic and genetic.components
            target = components and components.variants
            given["genotypes"] = self.read_genotypes(self.genotypes, target)
        return given

    def _read(self, name: str) -> Any:
        value = getattr(self, name)
        return (
            self.read_samples()
            if name == "samples"
            else self.readers[name](value)
            if value and name in self.readers
            else value
        )

    def read_samples(self) -> Samples | None:
        if self.samples is not None:
            return read_sample_tables(_as_list(self.samples), columns=dict(self.column or ()))
        if self.column:
            raise InputError("--column names a column of --samples, which was not given")
        return None

    def read_genotypes(self, paths: list[str] | None, target: Variants | None = None) -> Genotypes | None:
        """With the `target` that they will be harmonised to, other SNPs need not be read."""
        if getattr(self, "profiles", None) and (self.markers or self.transversions_only):
            raise InputError(
                f"{self.profiles}: profiles have no SNPs to choose from; give --markers or "
                "--transversions-only to 'tps project', or use --genotypes"
            )
        if paths is None:
            return None
        markers = None if "markers" in self.keyword_names else self._read("markers")
        genotypes = read_genotypes(paths, only=target if markers is None else markers)
        if markers is not None:
            genotypes = select_markers(genotypes, markers)
        return select_transversions(genotypes, target) if self.transversions_only else genotypes

    def paths(self, kind: type[str], names: tuple[str, ...] = ()) -> list[str]:
        """The paths of one kind, `InputPath` or `OutputPath`, in these options or in all."""
        values = _as_list([getattr(self, name, None) for name in names or vars(self)])
        return [value for value in values if isinstance(value, kind)]

    def input_files(self) -> list[FilePath]:
        """Every file that the command may read: those named, and the other files of each genotype set."""
        files: list[FilePath] = [*self.paths(InputPath)]
        for path in self.paths(InputPath, _GENOTYPE_OPTIONS):
            with suppress(InputError):  # Reading the set will say what is wrong with it.
                files += find_files(path).paths
        return files


def _as_list(value: object) -> list[Any]:
    return [leaf for item in value for leaf in _as_list(item)] if isinstance(value, list) else [value]
