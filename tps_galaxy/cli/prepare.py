"""Convert and merge genotypes, join a sample table, check each sample, and filter on request.

Writes PREFIX.bed, .bim, .fam, .samples.tsv and .qc.tsv, and after a merge PREFIX.merge.tsv.
Given a sample table alone, it writes PREFIX.samples.tsv.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import GENOTYPES_HELP, Options
from tps_galaxy.errors import how_many
from tps_galaxy.genotypes.harmonise.merge import MERGE_SNPS
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.io.genotypes.files import FileSet, find_files
from tps_galaxy.io.genotypes.plink import write_plink
from tps_galaxy.io.genotypes.read import read_set
from tps_galaxy.io.tables.samples.read import read_sample_tables, write_samples
from tps_galaxy.io.tables.sheets import MOST_BYTES, read_ids
from tps_galaxy.io.tables.write import write_table
from tps_galaxy.io.text import File, read_start
from tps_galaxy.preparation.prepare import prepare


def add_options(options: Options) -> None:
    text = f"{GENOTYPES_HELP}; several sets are merged (under other names, give each its own --genotypes)"
    options.input("--genotypes", "FILE", None, text, nargs="+", action="append", default=[])
    options.samples(several=True)
    options.output("--out", "PREFIX", "the start of the names of the files to write")
    options.report()
    options.add("--merge-snps", "which sets' SNPs a merge keeps", choices=MERGE_SNPS)
    options.add("--rename-repeats", "add _2 to an ID that an earlier set also has", action="store_true")
    options.snp_choice()
    options.input("--keep", "FILE", read_ids, "keep only the samples listed, one a line")
    options.input("--remove", "FILE", read_ids, "leave out the samples listed")
    options.number("--oldest-bp", "YEARS", (float, -100, 10**7), "leave out older and undated samples")
    options.number("--youngest-bp", "YEARS", (float, -100, 10**7), "leave out younger and undated samples")
    options.region("keep only samples from this box, in degrees")
    options.add(
        "--country", "keep only these; may be repeated", dest="countries", action="append", metavar="NAME"
    )
    for thing in ("sample", "SNP"):
        text = f"leave out a {thing} that lacks more than this share of its calls"
        options.number(f"--max-{thing.lower()}-missing", "SHARE", (float, 0, 1), text)
    options.call(prepare)


def run(args: Arguments) -> None:
    files, given = [one for paths in args.genotypes for one in find_files(paths).sets], args.keywords()
    given["samples"] = given["samples"] or _packaged_samples(files)
    prepared = prepare([read_set(one, given["markers"]) for one in files], **given)
    write_samples(prepared.samples, f"{args.out}.samples.tsv")
    for ending, table in (("qc", prepared.quality), ("merge", prepared.counts)):
        if table is not None:
            write_table(table, f"{args.out}.{ending}.tsv")
    snps = ""
    if prepared.genotypes is not None:
        write_plink(prepared.genotypes, args.out)
        snps = f" and {how_many(prepared.genotypes.n_snps, 'SNP')}"
    if args.report:
        from tps_galaxy.reports.quality import write_quality_report

        write_quality_report(prepared, args.report)
    print(f"Wrote {how_many(len(prepared.samples), 'sample')}{snps}")


def _packaged_samples(files: list[FileSet]) -> Samples | None:
    with TemporaryDirectory() as folder:
        paths = [_unzipped(one.janno, Path(folder, f"{n}.janno")) for n, one in enumerate(files) if one.janno]
        return read_sample_tables(paths) if paths else None


def _unzipped(file: File, copy: Path) -> Path:
    if isinstance(file, Path):
        return file
    copy.write_bytes(read_start(file, MOST_BYTES + 1))
    return copy
