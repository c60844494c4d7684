"""Fit an admixture model, unsupervised or supervised, at one K or over a range."""

from tps_galaxy.ancestry.engines import MOST_COMPONENTS, PLOIDIES
from tps_galaxy.ancestry.fitting.fit import MOST_FOLDS, model_ancestry
from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.io.tables.components import write_components
from tps_galaxy.io.tables.profiles import write_profiles
from tps_galaxy.io.tables.write import write_table


def add_options(options: Options) -> None:
    options.genotypes()
    options.samples()
    options.output("--out", "COMPONENTS", "the table of allele frequencies to write")
    options.output("--out-profiles", "PROFILES", "also write each sample's shares")
    options.output("--out-summary", "TABLE", "also write each K's log-likelihood and cross-validation error")
    options.report_of_bars()
    options.number("--k", "K", (int, 1, MOST_COMPONENTS), "number of components; needed unless supervised")
    options.number("--k-max", "K", (int, 1, MOST_COMPONENTS), "fit each K up to this one, and write the best")
    options.add("--supervise", "column of --samples with labels; empty cells are estimated", metavar="COLUMN")
    options.number("--starts", "N", (int, 1, 1000), "runs, of which the best is kept")
    text = "folds of cross-validation, 0 for none (default: 5 with --k-max, otherwise 0)"
    options.number("--cv-folds", "N", (int, 0, MOST_FOLDS), text)
    options.add("--ploidy", "auto counts a pseudo-haploid sample's call as one allele", choices=PLOIDIES)
    options.engine()
    options.call(model_ancestry)


def run(args: Arguments) -> None:
    given = args.keywords()
    if args.report:
        from tps_galaxy.reports.ancestry import bar_layout, write_ancestry_report

        layout = bar_layout(given["genotypes"], given["samples"], args.sort_by)  # It may be refused.
    models = model_ancestry(**given)
    fit, profiles = models.chosen.components, models.chosen.profiles
    write_components(fit, args.out)
    if args.out_profiles:
        write_profiles(profiles, args.out_profiles)
    if args.out_summary:
        write_table(models.summary, args.out_summary)
    print(
        f"Fitted {len(fit.names)} components to {len(profiles.ids):,} samples at {len(fit.variants):,} SNPs"
    )
    if args.report:
        write_ancestry_report(models, args.report, layout=layout)
