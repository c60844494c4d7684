"""Build a panel from dated genomes, or from their profiles, with intervals recalibrated on held-out sites."""

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.dating.published.runs import LARGEST_RUN, MOST_RUNS
from tps_galaxy.io.tables.markers import read_markers
from tps_galaxy.panel.build import calibrate
from tps_galaxy.panel.file import write_panel
from tps_galaxy.panel.manifest import describe_panel


def add_options(options: Options) -> None:
    options.samples(required=True)
    options.genotypes_or_profiles()
    options.components()
    options.relatives("to be held out together")
    options.output("--out", "PANEL.npz", "the panel")
    options.report()
    options.number("--oldest-bp", "YEARS", (float, 0), "leave out older references")
    options.add("--name", "the panel's name, which tables and reports print", metavar="TEXT")
    options.add("--genome-build", "the genome build, to record in the panel", metavar="NAME")
    options.number("--runs", "N", (int, 1, MOST_RUNS), "published method: runs")
    options.number("--run-size", "N", (int, 2, LARGEST_RUN), "published method: references in a run")
    text = "published method: keep the references that it dates over 1,000 years off"
    options.add("--no-prune", text, dest="prune", action="store_false")
    options.input("--tims", "FILE", read_markers, "published method: the markers of which 3,000 suffice")
    options.call(calibrate)


def run(args: Arguments) -> None:
    panel = calibrate(**args.keywords(at_components=True))
    write_panel(panel, args.out)
    if args.report:
        from tps_galaxy.reports.dating.panel import write_panel_report

        write_panel_report(panel, args.report)
    print(describe_panel(panel))
