"""The options of every command that reads genotypes."""

import argparse

from tps_galaxy.cli.options import InputPath
from tps_galaxy.genotypes.harmonise import select_markers
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.io.genotypes import read_genotypes


def add_genotypes(
    parser: argparse.ArgumentParser, required: bool = True, group: argparse._ActionsContainer | None = None
) -> None:
    """Add --genotypes, to `group` if there is one, and the options that narrow its SNPs."""
    (group or parser).add_argument(
        "--genotypes",
        type=InputPath,
        metavar="FILE",
        required=required and group is None,
        help="PLINK, EIGENSOFT, VCF or Poseidon genotypes: any one file of the set, or its prefix",
    )
    parser.add_argument("--markers", type=InputPath, metavar="FILE", help="use only the SNPs of this list")
    parser.add_argument("--transversions-only", action="store_true", help="leave out C/T and A/G SNPs")


def load_genotypes(args: argparse.Namespace) -> Genotypes | None:
    if args.genotypes is None:
        return None
    genotypes = read_genotypes(args.genotypes)
    if args.markers:
        from tps_galaxy.io.markers import read_markers

        genotypes = select_markers(genotypes, read_markers(args.markers))
    return genotypes
