"""Assign samples to the populations of labelled reference genomes."""

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.genotypes.harmonise.target import select_transversions
from tps_galaxy.io.genotypes.read import read_genotypes
from tps_galaxy.io.tables.write import write_table
from tps_galaxy.markers.aims.classify import CLASSIFIERS, classify_samples


def add_options(options: Options) -> None:
    options.populations()
    text = "genotypes of the references (default: the samples of --genotypes that have a population)"
    options.input("--references", "FILE", None, text, nargs="+")
    options.output("--out", "TABLE", "each sample's population")
    options.report()
    options.add(
        "--method", "likelihood gives probabilities; profile is the published classifier", choices=CLASSIFIERS
    )
    options.call(classify_samples)


def run(args: Arguments) -> None:
    references = read_genotypes(args.references or args.genotypes)
    genotypes = read_genotypes(args.genotypes, only=references.variants) if args.references else references
    if args.transversions_only:
        references = select_transversions(references)
    table = classify_samples(**args.keywords(genotypes=genotypes, references=references))
    write_table(table, args.out)
    print("Samples: " + ", ".join(f"{n:,} {status}" for status, n in table["status"].value_counts().items()))
    if args.report:
        from tps_galaxy.reports.markers.aims import write_classification_report

        write_classification_report(table, args.report)
