"""Estimate each sample's share of each of a fixed set of components."""

from dataclasses import replace

import numpy as np

from tps_galaxy.ancestry.projection import TARGETS, project
from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.errors import how_many
from tps_galaxy.io.tables.profiles import FEWEST_SNPS, write_profiles


def add_options(options: Options) -> None:
    options.genotypes()
    options.components(required=True)
    options.output("--out", "PROFILES", "the table of shares to write")
    options.report_of_bars()
    options.samples()
    options.engine()
    text = "synthetic is the paper's supervised run with drawn genomes, and needs --engine admixture"
    options.add("--against", text, choices=TARGETS)
    options.call(project)


def run(args: Arguments) -> None:
    given, samples = args.keywords(at_components=True), args.read_samples()
    if args.report:
        from tps_galaxy.reports.ancestry import bar_layout, write_profiles_report

        layout = bar_layout(given["genotypes"], samples, args.sort_by)  # It may be refused.
    profiles = project(**given)
    write_profiles(profiles, args.out)
    thin = profiles.snp_counts < FEWEST_SNPS
    left = f"; {thin.sum():,} with calls at under {FEWEST_SNPS} of the components' SNPs got none"
    print(f"Wrote the profiles of {how_many((~thin).sum(), 'sample')}{left if thin.any() else ''}")
    if args.report:
        shown = replace(profiles, shares=np.where(thin[:, None], np.nan, profiles.shares))
        write_profiles_report(shown, args.report, layout=layout)
