"""Compare marker sets with all SNPs and with random sets, on held-out sites."""

from pathlib import Path

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.errors import InputError
from tps_galaxy.evaluation.aims.evaluate import COMPARED_METHODS, evaluate_aims
from tps_galaxy.evaluation.aims.tables import ALL
from tps_galaxy.io.tables.markers import read_markers
from tps_galaxy.io.tables.write import write_table


def add_options(options: Options) -> None:
    options.populations()
    options.input("--set", "FILE", None, "a marker list; may be repeated", action="append", default=[])
    options.add("--set-name", "one per --set (default: the file's name)", action="append", metavar="NAME")
    options.output("--out-dir", "DIR", "folder for the tables")
    options.report()
    text = "a method to run inside the folds; may be repeated (default: all, unless a --set is given)"
    options.add("--method", text, dest="methods", choices=COMPARED_METHODS, action="append")
    options.marker_selection("markers that each method chooses (default: 8%% of the SNPs, but 100 to 15,000)")
    options.number("--folds", "N", (int, 2, 50), "folds of whole sites")
    options.call(evaluate_aims)


def run(args: Arguments) -> None:
    names = args.set_name or [Path(path).name for path in args.set]
    if not len(set(names)) == len(names) == len(args.set):
        raise InputError("each --set needs a name of its own: give one --set-name for each")
    marker_sets = {name: read_markers(path) for name, path in zip(names, args.set, strict=True)}
    evaluation = evaluate_aims(**args.keywords(), marker_sets=marker_sets)
    for name, table in vars(evaluation).items():
        write_table(table, Path(args.out_dir) / f"{name}.tsv")
    if args.report:
        from tps_galaxy.reports.markers.aim_evaluation import write_evaluation_report

        write_evaluation_report(evaluation, args.report)
    accuracy = evaluation.summary.set_index("set")["likelihood_accuracy"]
    best = accuracy.drop(ALL).idxmax()
    print(
        f"The best set is {best}, with an accuracy of {accuracy[best]:.0%}; all SNPs give {accuracy[ALL]:.0%}"
    )
    shown = ["set", "snps", "likelihood_accuracy", "profile_accuracy", "pca_similarity", "profile_distance"]
    print(evaluation.summary[shown].to_string(index=False, na_rep=""))
