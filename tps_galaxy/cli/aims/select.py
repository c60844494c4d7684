"""Choose the SNPs that best tell apart the populations in the sample table's 'population' column."""

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.errors import how_many
from tps_galaxy.io.tables.write import write_table
from tps_galaxy.markers.aims.select import METHODS, select_aims


def add_options(options: Options) -> None:
    options.populations()
    options.output("--out", "MARKERS", "the markers, best first")
    options.report()
    options.add("--method", "greedy chooses for the set; the others are the published ones", choices=METHODS)
    options.marker_selection(
        "markers to choose (default: 8%% of the SNPs, but 100 to 15,000; for admixture1, admixture2 and pca, "
        "those that meet the rule)"
    )
    options.call(select_aims)


def run(args: Arguments) -> None:
    markers = select_aims(**args.keywords())
    write_table(markers, args.out)
    print(f"{args.method} chose {how_many(len(markers), 'marker')}")
    if args.report:
        from tps_galaxy.reports.markers.aims import write_selection_report

        write_selection_report(markers, args.report, method=args.method)
