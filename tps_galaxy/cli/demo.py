"""Run the whole pipeline on simulated data: a panel, dates for new sites, and a cemetery's chronology."""

from pathlib import Path

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.demo.run import run_demo
from tps_galaxy.io.genotypes.plink import write_plink
from tps_galaxy.io.tables.components import write_components
from tps_galaxy.io.tables.samples.read import write_samples
from tps_galaxy.io.tables.write import write_table
from tps_galaxy.panel.file import write_panel

_SHOWN = ["id", "status", "date_bp", "min_95_bp", "max_95_bp", "simulated_true_date_bp"]


def add_options(options: Options) -> None:
    options.add("--out", "the folder to write to", type=Path, required=True, metavar="DIR")
    options.number("--sample-count", "N", (int, 120, 20_000), "genomes to simulate")
    options.number("--snp-count", "N", (int, 500, 1_500_000), "SNPs to simulate")
    options.call(run_demo)


def run(args: Arguments) -> None:
    from tps_galaxy.reports.chronology import write_chronology_report
    from tps_galaxy.reports.dating.dates import write_dates_report

    print("All data in this demo are simulated.")
    demo = run_demo(**args.keywords())
    for name, part in (("references", demo.references), ("queries", demo.queries)):
        write_plink(part.genotypes, args.out / name)
        write_samples(part.samples, args.out / f"{name}.tsv")
    write_plink(demo.cemetery.genotypes, args.out / "cemetery")
    write_table(demo.cemetery.sheet, args.out / "cemetery.tsv")
    write_components(demo.components, args.out / "components.tsv")
    write_panel(demo.panel, args.out / "panel.npz")
    write_table(demo.dates.table, args.out / "dates.tsv")
    write_dates_report(demo.dates, args.out / "dates.pdf", demo.panel)
    write_table(demo.relatives.table, args.out / "relatives.tsv")
    write_table(demo.chronology.table, args.out / "chronology.tsv")
    write_chronology_report(demo.chronology, args.out / "chronology.pdf", demo.panel)
    print(demo.dates.table[_SHOWN].astype(object).fillna("").to_string(index=False))
    print(f"The simulated samples' dates are in {args.out / 'dates.tsv'} and {args.out / 'dates.pdf'}")
    print(demo.chronology.table[[*_SHOWN, "conflict"]].astype(object).fillna("").to_string(index=False))
    print(f"The cemetery's dates are in {args.out / 'chronology.tsv'} and {args.out / 'chronology.pdf'}")
