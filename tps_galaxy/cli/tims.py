"""Find time informative markers (TIMs): SNPs whose allele frequency changes with time."""

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.options import names
from tps_galaxy.cli.shared import Options
from tps_galaxy.io.tables.genes import read_genes, write_bed
from tps_galaxy.io.tables.write import write_table
from tps_galaxy.markers.tims.find import CLASSES, METHODS, find_tims


def add_options(options: Options) -> None:
    options.genotypes()
    options.samples(required=True)
    options.components()
    options.input("--genes", "FILE", read_genes, "GTF, GFF3 or BED, to name each SNP's nearest gene")
    options.output("--out", "MARKERS", "every SNP, best first; --markers takes its TIMs")
    options.output("--out-list", "TABLE", "the TIMs alone, for --markers")
    options.output("--out-non-tims", "TABLE", "the non-TIMs alone, for --markers")
    options.output("--out-series", "TABLE", "frequencies by time bin, of the TIMs and the plotted SNPs")
    options.output("--out-bed", "FILE", "the TIMs' positions as BED intervals")
    options.report()
    options.add("--method", "test each SNP against date, or follow the TPS paper", choices=METHODS)
    options.add("--snps", "SNPs to plot beside the best", type=names, metavar="ID,ID")
    options.number("--fdr", "RATE", (float, 0, 1), "trend: the false discovery rate")
    text = "a non-TIM changes by this much or less, and a published TIM by more"
    options.number("--min-change", "F", (float, 0, 1), text)
    years = (int, 1, 10**6)
    options.number(
        "--min-years", "YEARS", years, "published: how long a trend in part of the range must last"
    )
    options.number("--bin-years", "YEARS", years, "the width of a bin in the series")
    options.number("--smoothing", "BINS", (int, 1, 99), "the moving window, an odd number")
    options.number("--oldest-bp", "YEARS", years, "leave out older samples")
    options.call(find_tims)


def run(args: Arguments) -> None:
    found = find_tims(**args.keywords())
    write_table(found.table, args.out)
    counts = found.table["class"].value_counts()
    print(f"{len(found.table):,} SNPs: " + ", ".join(f"{counts.get(name, 0):,} {name}" for name in CLASSES))
    if args.out_list:
        write_table(found.tims.to_table(), args.out_list)
    if args.out_non_tims:
        write_table(found.non_tims.to_table(), args.out_non_tims)
    if args.out_series:
        write_table(found.series_table(), args.out_series)
    if args.out_bed:
        write_bed(found.tims, args.out_bed)
    if args.report:
        from tps_galaxy.reports.markers.tims import write_tims_report

        write_tims_report(found, args.report)
