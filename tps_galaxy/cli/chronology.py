"""Date everyone in a table from their own date, site-mates, relatives and genome, and test stated dates."""

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.io.exports.distributions import write_distributions
from tps_galaxy.io.exports.janno import write_janno_dates
from tps_galaxy.io.exports.oxcal import write_oxcal
from tps_galaxy.io.tables.write import write_table
from tps_galaxy.panel.file import read_panel
from tps_galaxy.site_dating.chronology import build_chronology


def add_options(options: Options) -> None:
    options.samples(required=True)
    options.input("--panel", "PANEL.npz", read_panel, "to use genomes too: from 'tps calibrate'")
    options.genotypes_or_profiles(required=False)
    options.relatives("who died close in time")
    options.output("--out", "CHRONOLOGY", "the table of dates")
    options.report_of_dates()
    options.output("--distributions", "FILE.tsv", "also write each full distribution")
    options.output("--oxcal", "FILE.oxcal", "also write the distributions as a model that OxCal reads")
    options.output("--janno", "FILE.janno", "also write the .janno of --samples, with its undated rows dated")
    options.call(build_chronology)


def run(args: Arguments) -> None:
    if bool(args.panel) != bool(args.genotypes or args.profiles):
        args.parser.error("to use genomes, give both --panel and either --genotypes or --profiles")
    given = args.keywords()
    chronology = build_chronology(**given)
    write_table(chronology.table, args.out)
    if args.distributions:
        write_distributions(chronology.samples.ids, chronology.distribution, args.distributions)
    if args.oxcal:
        write_oxcal(chronology.samples.ids, chronology.distribution, args.oxcal, sites=chronology.sites)
    if args.janno:
        write_janno_dates(args.samples, chronology.table, args.janno)
    if args.report:
        from tps_galaxy.reports.chronology import write_chronology_report

        write_chronology_report(chronology, args.report, given["panel"], args.time_range, args.group_by)
    print(chronology.summary())
