"""Build temporal components from dated genomes, or import components that were made elsewhere."""

from tps_galaxy.ancestry.synthetic import synthetic_genomes
from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.options import names
from tps_galaxy.cli.shared import Options
from tps_galaxy.components.build import LARGEST_COHORT, LARGEST_K, build_components
from tps_galaxy.components.labelled import components_from_genomes
from tps_galaxy.errors import InputError, how_many
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.io.genotypes.plink import read_bim, write_plink
from tps_galaxy.io.tables.admixture_frequencies import BIM_COLUMN_OF, read_admixture_components
from tps_galaxy.io.tables.components import write_components
from tps_galaxy.io.tables.write import write_table


def add_options(options: Options) -> None:
    source = options.one_of()
    source.input("--from-p", "FILE.P", None, "import ADMIXTURE's frequencies")
    text = "import synthetic genomes, labelled by their family column or the population in --samples"
    source.input("--from-genomes", "FILE", None, text, nargs="+")
    options.genotypes(source)
    options.samples()
    options.input("--bim", "FILE", None, "the SNPs of --from-p")
    text = "what wrote --from-p; the two count opposite alleles (default: %(default)s)"
    options.add("--p-program", text, choices=BIM_COLUMN_OF, default="admixture")
    options.output("--out", "COMPONENTS", "the components' allele frequencies")
    options.output("--out-candidates", "TABLE", "every candidate, its scores and why it was kept or not")
    options.output("--out-periods", "TABLE", "each component's period")
    options.output("--out-synthetic", "PREFIX", "synthetic genomes of each component, as PLINK files")
    text = "synthetic genomes per component (default: %(default)s)"
    options.number("--synthetic-count", "N", (int, 2, 100), text, default=15)
    options.report()
    options.number("--k", "K", (int, 2, LARGEST_K), "fit this K alone instead of a sweep")
    options.number("--k-min", "K", (int, 2, LARGEST_K), "the sweep's smallest K")
    options.number("--k-max", "K", (int, 2, LARGEST_K), "the sweep's largest K")
    options.number("--cohort-size", "N", (int, 4, LARGEST_COHORT), "most ancient genomes in the sweep")
    text = "most modern genomes in the sweep, where the table has any"
    options.number("--moderns", "N", (int, 0, LARGEST_COHORT), text)
    options.number("--sweep-snps", "N", (int, 100, 2_000_000), "most SNPs in the sweep")
    text = "least score of a temporal candidate, from 0 (follows place) to 1 (follows time)"
    options.number("--min-score", "S", (float, 0, 1), text)
    text = "choose candidates by hand, such as K4_1,K4_2,K6_6, from a run with the same settings"
    options.add("--keep", text, type=names, action="extend", metavar="NAMES")
    options.engine()
    options.call(build_components)


def run(args: Arguments) -> None:
    if bool(args.from_p) != bool(args.bim):
        raise InputError("--from-p and --bim go together: a .P file does not name its SNPs")
    if args.genotypes and not args.samples:
        raise InputError(f"{args.genotypes[0]}: building components needs the genomes' dates; give --samples")
    built = build_components(**args.keywords()) if args.genotypes else None
    components = built.components if built else _import(args)
    write_components(components, args.out)
    if built and args.out_candidates:
        write_table(built.candidates, args.out_candidates)
    if built and args.out_periods:
        write_table(built.periods, args.out_periods)
    if args.out_synthetic or args.report:
        synthetic = synthetic_genomes(components, count=args.synthetic_count, seed=args.seed)
    if args.out_synthetic:
        write_plink(synthetic, args.out_synthetic)
    if args.report:
        from tps_galaxy.reports.components import write_components_report

        write_components_report(args.report, synthetic=synthetic, built=built)
    size = f"{how_many(len(components.names), 'component')} at {how_many(len(components.variants), 'SNP')}"
    print(f"{'Built' if built else 'Imported'} {size}")


def _import(args: Arguments) -> Components:
    if args.out_candidates or args.out_periods or args.keep:
        raise InputError("imported components have no candidates or periods; those come from --genotypes")
    genomes = args.read_genotypes(args.from_genomes)
    if genomes is None:
        if args.markers or args.transversions_only:
            raise InputError(f"{args.from_p}: it is imported whole; choose SNPs in the command that uses it")
        return read_admixture_components(args.from_p, variants=read_bim(args.bim), program=args.p_program)
    samples = args.read_samples()
    labels = samples.for_ids(genomes.ids, genomes.source).text("population") if samples else None
    return components_from_genomes(genomes, labels=labels)
