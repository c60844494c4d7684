"""Find copies of one person, and relatives to the third degree, in pseudo-haploid or diploid genotypes.

The table goes as it is to --relatives of 'tps chronology', 'tps calibrate' and 'tps evaluate'.
"""

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.io.tables.write import write_table
from tps_galaxy.kinship.relatives import find_relatives


def add_options(options: Options) -> None:
    options.genotypes()
    options.samples()
    options.output("--out", "TABLE", "the pairs that were not found unrelated")
    options.report()
    options.call(find_relatives)


def run(args: Arguments) -> None:
    relatives = find_relatives(**args.keywords())
    write_table(relatives.table, args.out)
    if args.report:
        from tps_galaxy.reports.relatives import write_relatives_report

        write_relatives_report(relatives, args.report)
    print(f"Compared {relatives}")
