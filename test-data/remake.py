"""Remake the files of this folder, all simulated: run `python test-data/remake.py`.

The five samples to date come from sites that the references lack, and each is named after what it is.
"""

import sys
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from tps_galaxy.ancestry.synthetic import synthetic_genomes
from tps_galaxy.cli.main import main as tps
from tps_galaxy.demo.cemetery import PERIODS_BP, Cemetery, simulate_cemetery
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import MISSING
from tps_galaxy.io.genotypes.plink import write_plink
from tps_galaxy.io.tables.components import read_components
from tps_galaxy.io.tables.write import write_table
from tps_galaxy.panel.file import read_panel, write_panel
from tps_galaxy.simulate import Transect, simulate_transect

HERE = Path(__file__).parent
YEARS_BP_OF = {"forager": 9300, "farmer": 6200, "herder": 3300}


def split(transect: Transect) -> tuple[np.ndarray, list[int]]:
    """The rows of the references, and those of a forager, a farmer, a herder and an outsider."""
    table = transect.samples.table
    outsider = (table["population"] == "Outsiders").to_numpy()
    distances = [np.abs(transect.true_date_bp - years) + 1e6 * outsider for years in YEARS_BP_OF.values()]
    queries = [*(int(distance.argmin()) for distance in distances), int(outsider.argmax())]
    return ~outsider & ~table["site"].isin(table["site"][queries]).to_numpy(), queries


def write_vcf(genotypes: Genotypes, path: Path) -> None:
    snps = genotypes.variants
    fixed: dict[str, object] = {
        "#CHROM": snps.chrom,
        "POS": snps.pos,
        "ID": snps.snp,
        "REF": snps.other_allele,
    }
    fixed |= {"ALT": snps.counted_allele, "QUAL": ".", "FILTER": ".", "INFO": ".", "FORMAT": "GT"}
    calls = np.array(["0/0", "0/1", "1/1", "./."])[genotypes.unpacked()]
    records = pd.DataFrame(fixed | dict(zip(genotypes.ids, calls.T, strict=True)))
    header = '##fileformat=VCFv4.2\n##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">\n'
    path.write_text(header + records.to_csv(sep="\t", index=False))


def write_zip(genotypes: Genotypes, name: str) -> None:
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(HERE / f"{name}.zip", "w") as archive:
        write_plink(genotypes, Path(folder, name))
        for file in sorted(Path(folder).iterdir()):
            archive.writestr(zipfile.ZipInfo(file.name), file.read_bytes(), zipfile.ZIP_DEFLATED)


def write_packed_eigensoft(genotypes: Genotypes, prefix: Path) -> None:
    """As TGENO, the AADR's layout: a row for each sample, the first call in a byte's high bits."""
    header = f"TGENO {genotypes.n_samples} {genotypes.n_snps} 0 0".encode().ljust(48, b"\0")
    rows = genotypes.unpacked().T.reshape(genotypes.n_samples, -1, 4) @ np.array([64, 16, 4, 1])
    prefix.with_suffix(".geno").write_bytes(header + rows.astype(np.uint8).tobytes())
    snps = genotypes.variants.to_table()
    snps.insert(2, "morgans", 0.0)
    snps.to_csv(prefix.with_suffix(".snp"), sep=" ", header=False, index=False)
    prefix.with_suffix(".ind").write_text("".join(f"{name} U Simulated\n" for name in genotypes.ids))


def write_anno(samples: pd.DataFrame, path: Path) -> None:
    """With the titles of an AADR annotation."""
    titles = {
        "id": "Genetic ID",
        "date_bp": "Date mean in BP in years before 1950 CE",
        "date_sd": "Date standard deviation in BP",
        "dating_method": "Method for Determining Date",
        "population": "Group ID",
        "site": "Locality",
        "country": "Political Entity",
        "lat": "Lat.",
        "lon": "Long.",
    }
    methods = samples["dating_method"].map(
        {"direct": "Direct: IntCal20", "context": "Context: Archaeological"}
    )
    write_table(samples.assign(dating_method=methods)[list(titles)].rename(columns=titles), path)


def write_queries(transect: Transect, rows: list[int]) -> None:
    ids = [*YEARS_BP_OF, "outsider", "blank"]
    rows = [*rows, rows[0]]
    calls = transect.genotypes.unpacked()[:, rows]
    calls[:, -1] = MISSING
    genotypes = Genotypes.from_calls(calls, ids=ids, variants=transect.genotypes.variants)
    write_plink(genotypes, HERE / "queries")
    write_zip(genotypes, "queries")
    write_vcf(genotypes, HERE / "queries.vcf")
    write_packed_eigensoft(genotypes, HERE / "queries")
    samples = transect.samples.table.iloc[rows].assign(id=ids)
    write_anno(samples, HERE / "queries.anno")
    places = samples[["id", "lat", "lon"]].set_axis(["Skeleton", "Grave's y $N", "Grave's x $E"], axis=1)
    places.to_csv(HERE / "queries.csv", index=False)
    write_vcf(genotypes.take(samples=slice(0, 2)), HERE / "batch1.vcf")
    write_vcf(genotypes.take(samples=slice(2, None)), HERE / "batch2.vcf")


def write_references(transect: Transect, rows: np.ndarray) -> None:
    genotypes = transect.genotypes.take(samples=rows)
    samples = transect.samples.table[rows]
    samples = samples.assign(population=samples["population"].str.partition("_")[0])
    write_plink(genotypes, HERE / "references")
    write_packed_eigensoft(genotypes, HERE / "references")
    write_table(samples, HERE / "references.tsv")
    write_anno(samples, HERE / "references.anno")
    snps = genotypes.variants
    (HERE / "markers.txt").write_text("\n".join(snps.snp[::2]) + "\n")
    for name, share in (("first-half", 2), ("first-quarter", 4)):
        (HERE / f"{name}.txt").write_text("\n".join(genotypes.ids[: genotypes.n_samples // share]) + "\n")
    genes = [f"chr{chrom}\t0\t200000000\tGENE{chrom}\n" for chrom in np.unique(snps.chrom)]
    (HERE / "genes.bed").write_text("".join(genes))


def write_cemetery(cemetery: Cemetery) -> None:
    write_zip(cemetery.genotypes, "cemetery")
    write_table(cemetery.sheet, HERE / "cemetery.tsv")
    titles = {
        "id": "Poseidon_ID",
        "site": "Site",
        "c14_age": "Date_C14_Uncal_BP",
        "c14_sd": "Date_C14_Uncal_BP_Err",
    }
    janno = cemetery.sheet[list(titles)].rename(columns=titles)
    janno.to_csv(HERE / "cemetery.janno", sep="\t", index=False, na_rep="n/a")


def run(line: str) -> None:
    """Run `tps`, with ./ standing for this folder."""
    if tps([str(HERE / word) if word.startswith("./") else word for word in line.split()]):
        sys.exit(1)


def shrink_panel(path: Path) -> None:
    """Bring the panel under the IUC's limit of 1 MB: its networks in half precision, and compressed."""
    panel = read_panel(path)
    for route in (panel.model.genotypes, panel.model.profiles):
        assert route is not None
        route.estimator.networks[:] = route.estimator.networks.astype(np.float16)
    write_panel(panel, path)
    np.savez_compressed(path, **dict(np.load(path)))


def write_results() -> None:
    references = "--genotypes ./references.bed --samples ./references.tsv"
    run(f"components {references} --k 4 --out ./components.tsv")
    components = read_components(HERE / "components.tsv")
    np.savetxt(HERE / "components.P", 1 - components.frequencies, fmt="%.3f")
    write_plink(synthetic_genomes(components, count=4), HERE / "synthetic")
    for name in ("references", "queries"):
        run(f"project --genotypes ./{name}.bed --components ./components.tsv --out ./{name}.profiles.tsv")
    run(f"calibrate {references} --components ./components.tsv --runs 20 --run-size 100 --out ./panel.npz")
    shrink_panel(HERE / "panel.npz")
    run("relatives --genotypes ./cemetery.zip --out ./relatives.tsv")


if __name__ == "__main__":
    simulated = simulate_transect(
        200, snps=9600, outsiders=1, missing=(0.02, 0.3), selected_share=0.3, northern_bp=PERIODS_BP
    )
    write_cemetery(simulate_cemetery(simulated))
    # Only finding relatives needs so many SNPs.
    simulated = replace(simulated, genotypes=simulated.genotypes.take(snps=slice(None, None, 8)))
    reference_rows, query_rows = split(simulated)
    write_references(simulated, reference_rows)
    write_queries(simulated, query_rows)
    write_results()
