"""The options that several commands share."""

import argparse

from tps_galaxy.ancestry.engines import ENGINES
from tps_galaxy.cli.options import OptionKinds
from tps_galaxy.io.tables.components import read_components
from tps_galaxy.io.tables.markers import read_markers
from tps_galaxy.io.tables.profiles import read_profiles
from tps_galaxy.io.tables.relatives import read_relatives

GENOTYPES_HELP = (
    "PLINK, EIGENSOFT, VCF or Poseidon genotypes: one file of the set, its prefix, all its files or a zip"
)


class Options(OptionKinds):
    def genotypes(self, group: "Options | None" = None) -> None:
        """Add --genotypes, to `group` if there is one, and the options that narrow its SNPs."""
        (group or self).input("--genotypes", "FILE", None, GENOTYPES_HELP, nargs="+", required=not group)
        self.snp_choice()

    def genotypes_or_profiles(self, required: bool = True) -> None:
        source = self.one_of(required)
        source.input("--profiles", "TABLE", read_profiles, "each sample's shares, as from 'tps project'")
        self.genotypes(source)

    def snp_choice(self) -> None:
        self.input(
            "--markers", "FILE", read_markers, "use only the SNPs of this markers table or list of IDs"
        )
        self.add(
            "--transversions-only",
            "leave out C/T and A/G SNPs, which deamination changes",
            action="store_true",
        )

    def samples(self, required: bool = False, several: bool = False) -> None:
        text = "dates, places and populations: TSV, CSV, xlsx, AADR .anno or Poseidon .janno"
        if several:
            text += "; several are stacked, and --column is for the last"
        self.input(
            "--samples",
            "TABLE",
            None,
            text,
            required=required,
            **{"nargs": "+", "action": "extend"} if several else {},
        )
        text = "the title or number of the column of --samples that holds NAME, such as id, date_bp, c14_age"
        self.add(
            "--column",
            f"{text} or lat; may be repeated",
            type=_name_and_title,
            action="append",
            metavar="NAME=TITLE",
        )

    def components(self, required: bool = False) -> None:
        text = "allele frequencies, as from 'tps components' or 'tps ancestry'"
        self.input("--components", "TABLE", read_components, text, required=required)

    def relatives(self, purpose: str) -> None:
        self.input("--relatives", "TABLE", read_relatives, f"pairs from 'tps relatives' or READv2, {purpose}")

    def region(self, help: str) -> None:
        self.number("--region", ("SOUTH", "NORTH", "WEST", "EAST"), (float, -180, 180), help)

    def engine(self) -> None:
        self.add("--engine", "admixture runs ADMIXTURE 1.3.0, which must be on the PATH", choices=ENGINES)

    def report(self) -> None:
        self.output("--report", "FILE.pdf", "also write a report; as .svg or .png, its figures as images")

    def report_of_bars(self) -> None:
        self.report()
        text = "order of the report's bars (default: the first of these that --samples allows)"
        self.add("--sort-by", text, choices=("date", "population", "ancestry"))

    def report_of_dates(self) -> None:
        self.report()
        text = "the years BP that the report's figure shows (default: those that its dates need)"
        self.number("--time-range", ("YOUNGEST", "OLDEST"), (float, -100, 100_000), text)
        self.add(
            "--group-by",
            "the sample table's column that groups the figure's rows, or 'none'",
            metavar="COLUMN",
        )

    def populations(self) -> None:
        """The references of the three `tps aims` commands."""
        self.genotypes()
        self.samples(required=True)
        self.components()
        self.number("--k", "K", (int, 2, 30), "components to fit, if none are given")

    def marker_selection(self, count_help: str) -> None:
        self.number("--count", "N", (int, 1), count_help)
        text = "make infocalc and fst read all calls as diploid, and treat a population without calls as "
        self.add("--original", text + "Infocalc and PLINK do", action="store_true")
        self.number("--similarity", "S", (float, 0, 1), "Procrustes similarity at which pca stops")


def _name_and_title(text: str) -> tuple[str, str]:
    name, equals, title = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=TITLE, as in date_bp=Age")
    return name.strip(), title
