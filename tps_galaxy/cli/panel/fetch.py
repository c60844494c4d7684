"""Download public genomes and their dates, check their hashes, and build their panel."""

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.io.tables.samples.read import read_samples
from tps_galaxy.panel.fetch import PANELS, fetch_panel
from tps_galaxy.panel.file import write_panel
from tps_galaxy.panel.manifest import describe_panel


def add_options(options: Options) -> None:
    text = "aadr: the worldwide Allen Ancient DNA Resource (7 GB); eurasia: the TPS paper's genomes"
    options.add("name", text, choices=PANELS)
    options.output("--out", "PANEL.npz", "the panel")
    options.region("aadr: use only samples from this box, in degrees")
    options.add("--dataverse-version", "aadr: this version on Dataverse, not the latest", metavar="X.Y")
    options.input("--genotypes", "FILE", None, "aadr: a .geno on disk, in place of a download")
    text = "an AADR .anno on disk: for aadr, the sample table; to eurasia it adds sites, places and kin"
    options.input("--annotation", "ANNO", read_samples, text)
    options.add("--cache", "where downloads are kept (default: ~/.cache/tps-galaxy)", metavar="DIR")
    options.add("--mirror", "a server that stands in for Dataverse, or for GitHub", metavar="URL")
    options.call(fetch_panel)


def run(args: Arguments) -> None:
    panel = fetch_panel(**args.keywords(genotypes=args.genotypes))
    write_panel(panel, args.out)
    print(describe_panel(panel))
