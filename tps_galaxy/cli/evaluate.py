"""Measure dating accuracy on held-out sites, beside null models, and audit the stated dates."""

from dataclasses import replace
from pathlib import Path

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.dating.published.runs import LARGEST_RUN, MOST_RUNS
from tps_galaxy.evaluation.dates.evaluate import evaluate_dating
from tps_galaxy.evaluation.dates.folds import MOST_FOLDS
from tps_galaxy.io.tables.markers import read_markers
from tps_galaxy.io.tables.write import write_table

_TABLES = ("summary", "breakdown", "predictions", "relatives", "conflicts")
_MARKERS_CAVEAT = "If the markers were chosen on these samples, the figures flatter them: use --compare-tims."


def add_options(options: Options) -> None:
    options.samples(required=True)
    options.genotypes_or_profiles()
    options.components()
    options.relatives("to be held out together")
    options.input("--null-markers", "FILE", read_markers, "also date with these SNPs alone, such as non-TIMs")
    options.output("--out-dir", "DIR", f"the folder for the tables: {', '.join(_TABLES)}")
    options.report()
    options.add("--folds-by", "hold out by site, family, sample or a column of --samples", metavar="WHAT")
    text = "how many folds (default: 5, or one for each value of a column that has up to 20)"
    options.number("--folds", "N", (int, 2, MOST_FOLDS), text)
    text = "also break the figures down by this column of --samples; may be repeated"
    options.add("--by", text, action="append", metavar="COLUMN")
    text = "also date with TIMs, non-TIMs and a random set, each chosen within the fold"
    options.add("--compare-tims", text, action="store_true")
    options.number("--score-oldest-bp", "YEARS", (int, 0), "score no sample older than this")
    options.number("--min-call-rate", "F", (float, 0, 1), "score no sample with a lower call rate")
    options.number("--runs", "N", (int, 1, MOST_RUNS), "runs of the published method per fold")
    options.number("--run-size", "N", (int, 2, LARGEST_RUN), "references in each such run")
    options.call(evaluate_dating)


def run(args: Arguments) -> None:
    evaluation = evaluate_dating(**args.keywords())
    if args.markers:
        evaluation = replace(evaluation, design=f"{evaluation.design} {_MARKERS_CAVEAT}")
    for name in _TABLES:
        write_table(getattr(evaluation, name), Path(args.out_dir, f"{name}.tsv"))
    if args.report:
        from tps_galaxy.reports.dating.evaluation import write_evaluation_report

        write_evaluation_report(args.report, evaluation)
    ours = evaluation.summary.iloc[0]
    print(
        f"On held-out samples the median error is {ours['median_error']:,.0f} years, and the 95% interval "
        f"holds {ours['coverage_95']:.0%}. {evaluation.design}"
    )
    shown = ["markers", "method", "refused", "median_error", "mean_error", "coverage_95", "interval_score"]
    print(evaluation.summary[shown].to_string(index=False, na_rep="", float_format="{:g}".format))
