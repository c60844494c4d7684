"""What holds for every format."""

import shutil
import subprocess

import numpy as np
import pytest

from tests.genotypes.toy import WRITERS, compress, harmonised, save, simulate, write_bed, write_poseidon
from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.harmonise.target import harmonise
from tps_galaxy.io import text
from tps_galaxy.io.genotypes import call_files, eigensoft
from tps_galaxy.io.genotypes import labels as genotype_labels
from tps_galaxy.io.genotypes.plink import write_plink
from tps_galaxy.io.genotypes.read import read_genotypes

TOY = simulate(203, 7)
ODD_IDS = ["NA", "001", "I0626_all", "a b", "$x$", "L" * 60, "Ötzi_Čas"]
every_format = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


@every_format
def test_any_selection_is_read_through_small_windows(write, tmp_path, monkeypatch):
    monkeypatch.setattr(call_files, "_WINDOW_BYTES", 500)
    monkeypatch.setattr(text, "_PIECE_BYTES", 700)
    monkeypatch.setattr(eigensoft, "_TILE_BYTES", 64)
    monkeypatch.setattr(eigensoft, "_STRIPE_SNPS", 32)
    toy, rng = simulate(150, 201), np.random.default_rng(1)
    genotypes = harmonise(read_genotypes(write(toy, tmp_path / "set")), toy.variants).genotypes
    for snps in (slice(None), slice(28, 37), slice(140, 150), slice(0), rng.permutation(150)[:40]):
        for samples in (slice(None), slice(8, 77), slice(5, 6), slice(0), rng.permutation(201)[:90]):
            expected = toy.snps(snps).samples(samples).genotypes.packed()
            assert np.array_equal(genotypes.take(snps=snps, samples=samples).packed(), expected)


@every_format
def test_any_file_of_a_set_or_its_prefix_opens_it(write, tmp_path):
    write(TOY, tmp_path / "v62.0_set")
    for path in [tmp_path / "v62.0_set", *tmp_path.rglob("*")]:
        if path.suffix != ".janno":
            assert np.array_equal(harmonised(read_genotypes(path), TOY), TOY.calls)


@every_format
def test_the_format_is_told_by_content(write, tmp_path):
    path = write(TOY, tmp_path / "set")
    assert np.array_equal(harmonised(read_genotypes(path.rename(path.with_name("set.dat"))), TOY), TOY.calls)


@every_format
def test_odd_ids_are_kept_exactly(write, tmp_path):
    write_plink(read_genotypes(write(TOY.but(ids=ODD_IDS), tmp_path / "set")), tmp_path / "out")
    assert read_genotypes(tmp_path / "out").ids.tolist() == ODD_IDS


@every_format
def test_the_same_id_twice_is_named(write, tmp_path):
    with pytest.raises(InputError, match=r"set.*more than once: 'twin'"):
        read_genotypes(write(TOY.but(ids=["twin", *TOY.ids[2:], "twin"]), tmp_path / "set"))


@every_format
def test_a_truncated_file_is_named(write, tmp_path):
    path = write(TOY, tmp_path / "set")
    path = path.with_name("calls.geno.gz") if write is write_poseidon else path
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match=f"{path.name}: .*(truncated|two alleles for each)"):
        read_genotypes(path)


@every_format
def test_only_the_wanted_snps_are_kept(write, tmp_path, monkeypatch):
    monkeypatch.setattr(genotype_labels, "_LINES_NOT_WORTH_NARROWING", 0)
    wanted = TOY.snps(np.arange(0, 200, 4))
    wanted.snp[:10], wanted.pos[10:15] = ".", 0
    path = write(TOY, tmp_path / "set")
    genotypes = read_genotypes(path, only=wanted.variants)
    assert (genotypes.n_snps, genotypes.unread_snps) == (50, 153)
    assert np.array_equal(harmonised(genotypes, wanted), wanted.calls)
    elsewhere = wanted.without_ids().but(pos=wanted.pos + 10**7)
    with pytest.raises(InputError, match="only 0 of its 203 SNPs"):
        harmonised(read_genotypes(path, only=elsewhere.variants), elsewhere)


@pytest.mark.parametrize("kind", ["bed", "ped", "eigenstrat", "vcf"])
@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(),
        lambda data: data + b"\n\n",
        lambda data: data.replace(b"\n", b"\t\n"),
    ],
    ids=["windows", "no last newline", "blank lines", "trailing tabs"],
)
def test_resaved_text(kind, resave, tmp_path):
    path = WRITERS[kind](TOY, tmp_path / "set")
    for part in set(tmp_path.iterdir()) - {tmp_path / "set.bed"}:
        part.write_bytes(resave(part.read_bytes()))
    genotypes = read_genotypes(path)
    assert genotypes.ids.tolist() == TOY.ids
    assert np.array_equal(harmonised(genotypes, TOY), TOY.calls)


@pytest.mark.parametrize("kind", ["bed", "ped", "packed", "tgeno"])
def test_every_part_may_be_gzipped(kind, tmp_path):
    WRITERS[kind](TOY, tmp_path / "set")
    for part in list(tmp_path.iterdir()):
        compress(part)
    assert np.array_equal(harmonised(read_genotypes(tmp_path / "set"), TOY), TOY.calls)


@pytest.mark.parametrize("kind", ["bed", "ped", "tgeno", "vcf"])
@pytest.mark.parametrize("unknown", ["0", ".", "X"])
def test_a_lone_sample_in_lower_case_with_unknown_alleles(kind, unknown, tmp_path):
    lone = TOY.samples([1])
    lone = lone.but(first=np.array(list(map(str.lower, TOY.first)), dtype=object)).as_seen(unknown)
    genotypes = read_genotypes(WRITERS[kind](lone, tmp_path / "set"))
    assert np.array_equal(harmonised(genotypes, TOY), TOY.calls[:, [1]])


@pytest.mark.parametrize("kind", ["bed", "ped", "vcf"])
@pytest.mark.parametrize("limit", ["MOST_SAMPLES", "MOST_SNPS"])
def test_size_limits(kind, limit, tmp_path, monkeypatch):
    monkeypatch.setattr(genotype_labels, limit, 6)
    with pytest.raises(InputError, match="than the limit of 6"):
        read_genotypes(WRITERS[kind](TOY, tmp_path / "set"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\x6c\x1b\x00\xff", "sample-major"),
        (b"\x6c\x1b\x10\xff", "plink2 --make-bed"),
        (b"BCF\x02", "bcftools view"),
        (b"rs1 SAMPLE0 x\n", "none of PLINK"),
        (b"1 rs1 0 5 A C\n", "holds no calls"),
        (b"\x6c\x1b\x01\xff", r"set\.bim that goes with it is missing"),
        (b"poseidonVersion: [", "not valid YAML"),
        (b"poseidonVersion: 2\ngenotypeData:\n  genoFile: ../set.bed", "not in the package's folder"),
    ],
)
def test_files_that_cannot_be_read_say_what_to_do(content, message, tmp_path):
    with pytest.raises(InputError, match=rf"set\.dat: .*{message}"):
        read_genotypes(save(tmp_path / "set.dat", content))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="absent: no such file"):
        read_genotypes(tmp_path / "absent")


@pytest.mark.skipif(not shutil.which("plink1.9"), reason="plink1.9 is not installed")
@pytest.mark.parametrize(
    "options", [["--make-bed"], ["--recode"], ["--recode", "vcf-iid", "bgz"]], ids=" ".join
)
def test_plink_reads_what_we_write_and_we_read_what_it_writes(options, tmp_path):
    write_plink(TOY.genotypes, tmp_path / "ours")
    command = ["plink1.9", "--bfile", "ours", *options, "--memory", "256", "--out", "theirs"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert np.array_equal(harmonised(read_genotypes(tmp_path / "theirs"), TOY), TOY.calls)


@pytest.mark.skipif(not shutil.which("convertf"), reason="convertf is not installed")
@pytest.mark.parametrize("layout", ["EIGENSTRAT", "PACKEDANCESTRYMAP"])
def test_we_read_what_convertf_writes(layout, tmp_path):
    write_bed(TOY, tmp_path / "in")
    save(tmp_path / "in.fam", (f"0 {name} 0 0 1 1\n" for name in TOY.ids))
    names = "genotypename: in.bed\nsnpname: in.bim\nindivname: in.fam\nfamilynames: NO\n"
    names += "genotypeoutname: out.geno\nsnpoutname: out.snp\nindivoutname: out.ind\n"
    save(tmp_path / "par", f"{names}outputformat: {layout}\n")
    subprocess.run(["convertf", "-p", "par"], cwd=tmp_path, check=True, capture_output=True)
    assert np.array_equal(read_genotypes(tmp_path / "out.geno").unpacked(), TOY.calls)
