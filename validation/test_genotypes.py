"""Real genotype files, read beside plink1.9, convertf and pandas-plink."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from tps_galaxy import from_pandas_plink, harmonise, read_genotypes, write_plink

PLINK_SETS = [
    *("admixture/hgdp", "celts/celts", "europe/europe"),
    *("modern/hapmap3", "modern/1000genomes", "seven-groups/seven-groups"),
]


def run(folder, program, *words):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    subprocess.run([program, *map(str, words)], cwd=folder, check=True, capture_output=True)


def assert_same(name, ours, theirs):
    print(f"{name}: {(ours != theirs).sum()} of {ours.size:,} calls differ")
    assert np.array_equal(ours, theirs)


def plink_calls(folder, *inputs):
    """The calls as plink prints them, parsed without the package. Haploid calls on X count as two."""
    options = ["--keep-allele-order", "--memory", 500, "--threads", 1]
    run(folder, "plink1.9", *inputs, *options, "--recode", "A-transpose", "--out", "out")
    table = pd.read_csv(folder / "out.traw", sep="\t")
    return table, table.iloc[:, 6:].fillna(3).to_numpy(dtype=np.uint8)


@pytest.mark.parametrize("name", [*PLINK_SETS, "formats/GB_c22.vcf"])
def test_plink_agrees(name, data, tmp_path):
    inputs = ["--vcf", data / name, "--double-id"] if name.endswith(".vcf") else ["--bfile", data / name]
    table, calls = plink_calls(tmp_path, *inputs)
    genotypes = read_genotypes(data / name)
    assert genotypes.variants.snp.tolist() == table["SNP"].tolist()
    assert genotypes.variants.pos.tolist() == table["POS"].tolist()
    assert genotypes.variants.counted_allele.tolist() == table["COUNTED"].tolist()
    assert_same(f"plink1.9, {name}", genotypes.unpacked(), calls)


def test_convertf_agrees(data, tmp_path):
    lines = [
        f"{part}name: {data}/formats/panel7.{ending}\n{part}outname: out.{ending}\n"
        for part, ending in (("genotype", "geno"), ("snp", "snp"), ("indiv", "ind"))
    ]
    (tmp_path / "par").write_text("".join(lines) + "outputformat: EIGENSTRAT\n")
    run(tmp_path, "convertf", "-p", "par")
    calls = np.array([list(map(int, line)) for line in (tmp_path / "out.geno").read_text().split()]).clip(
        max=3
    )
    genotypes = read_genotypes(data / "formats/panel7")
    kept = genotypes.take(samples=genotypes.groups != "Ignore")  # convertf leaves these out.
    assert_same("convertf, formats/panel7", kept.unpacked(), calls)
    assert np.array_equal(read_genotypes(tmp_path / "out.geno").unpacked(), calls)


@pytest.mark.parametrize("name", PLINK_SETS)
def test_pandas_plink_agrees(name, data, tmp_path):
    pandas_plink = pytest.importorskip("pandas_plink", reason="the extra 'pandas-plink' is not installed")
    genotypes = read_genotypes(data / name)
    write_plink(genotypes, tmp_path / "ours")
    for prefix in (data / name, tmp_path / "ours"):
        array = pandas_plink.read_plink1_bin(f"{prefix}.bed", ref="a0", verbose=False)
        assert_same(f"pandas-plink, {prefix.name}", genotypes.unpacked(), array.fillna(3).to_numpy().T)
    assert np.array_equal(from_pandas_plink(array, ref="a0").unpacked(), genotypes.unpacked())


@pytest.mark.parametrize("ending", ["bed", "ped", "eigenstratgeno", "packedancestrymapgeno", "tgeno"])
def test_the_toy_formats_give_one_matrix(ending, data):
    lines = (data / "formats/convertf/example.eigenstratgeno").read_text().split()
    genotypes = read_genotypes(data / f"formats/convertf/example.{ending}")
    assert ["".join(map(str, row)) for row in genotypes.unpacked()] == lines
    assert "".join(genotypes.variants.counted_allele) == "AAACGTG"


def test_two_builds_merge_and_people_agree_with_themselves(data, tmp_path, tps):
    sets = [data / "modern/hapmap3.bed", data / "modern/1000genomes.bed"]
    assert "another genome build" in tps(
        "prepare", "--genotypes", *sets, "--rename-repeats", "--out", tmp_path / "m"
    )
    merged = read_genotypes(tmp_path / "m")
    ids, calls = pd.Index(merged.ids), merged.unpacked()
    copies = ids[ids.str.endswith("_2")]
    first, second = (calls[:, ids.get_indexer(names)] for names in (copies.str[:-2], copies))
    both = (first < 3) & (second < 3)
    agreement = ((first == second) & both).sum(axis=0) / both.sum(axis=0)
    ambiguous = (first == second)[both & (merged.variants.letters.sum(axis=0) == 3)[:, None]].mean()
    flagged = pd.read_csv(tmp_path / "m.qc.tsv", sep="\t", index_col="id")["likely_duplicate_of"].dropna()
    expected = {*copies, *copies.str[:-2]}
    print(
        f"{merged.n_snps:,} SNPs; {len(copies)} people in both agree at {agreement.mean():.2%} of calls, "
        f"the worst at {agreement.min():.2%}, and at {ambiguous:.2%} of A/T and C/G calls; flagged: "
        f"{len(expected & set(flagged.index))} of their {len(expected)} samples, "
        f"and {len(set(flagged.index) - expected)} of the {len(ids) - len(expected):,} others"
    )
    assert merged.n_snps == 14_079
    assert min(agreement.min(), ambiguous) > 0.97
    assert set(flagged.index) == expected


def test_real_strands_are_resolved(data):
    """The HGDP set is on another build, and about half of its SNPs are on the other strand."""
    moderns = read_genotypes(data / "admixture/hgdp")
    celts = harmonise(read_genotypes(data / "celts/celts"), moderns.variants)
    calls = celts.genotypes.unpacked()
    used = (calls < 3).sum(axis=1) >= 15
    ancient, modern = (np.ma.masked_equal(side[used], 3).mean(axis=1) for side in (calls, moderns.unpacked()))
    correlation = np.corrcoef(ancient, modern)[0, 1]
    print(celts.counts.to_string(), f"\nfrequencies at {used.sum():,} SNPs correlate at {correlation:.3f}")
    assert correlation > 0.7
