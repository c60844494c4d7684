"""Date samples from their genomes, each with an interval, or say why the panel cannot."""

from tps_galaxy.chronology.distribution import OLDEST_BP
from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.dating.checks.status import STATUSES
from tps_galaxy.dating.date import METHODS, date_samples
from tps_galaxy.errors import how_many, log
from tps_galaxy.io.exports.distributions import write_distributions
from tps_galaxy.io.tables.write import write_table
from tps_galaxy.panel.file import read_panel


def add_options(options: Options) -> None:
    options.input("--panel", "PANEL.npz", read_panel, "from 'tps calibrate'", required=True)
    options.genotypes_or_profiles()
    options.samples()
    options.output("--out", "DATES", "the table of dates")
    options.output("--distributions", "TABLE", "also write each sample's whole distribution")
    options.report_of_dates()
    options.add("--method", "ours, or the method of the TPS paper", choices=METHODS)
    text = "the years BP between which the samples are known to lie (default: any age)"
    options.number("--prior-range", ("YOUNGEST", "OLDEST"), (float, 0, OLDEST_BP), text)
    options.add(
        "--allow-unlisted", "date the samples even if --samples lists none of them", action="store_true"
    )
    options.call(date_samples)


def run(args: Arguments) -> None:
    given = args.keywords()
    dates = date_samples(**given)
    write_table(dates.table, args.out)
    if args.distributions:
        write_distributions(dates.samples.ids, dates.distribution, args.distributions)
    if given["samples"] and (count := given["samples"].have_dated_site_mates.sum()):
        log.info(
            f"{how_many(count, 'sample has', 'samples have')} dated site-mates, which 'tps date' does not "
            "use. 'tps chronology' does, and its intervals are usually several times narrower"
        )
    counts = dates.table["status"].value_counts()
    found = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if status in counts)
    print(f"Samples: {found}. Panel: {given['panel'].label}")
    if args.report:
        from tps_galaxy.reports.dating.dates import write_dates_report

        write_dates_report(dates, args.report, given["panel"], args.time_range, args.group_by)
