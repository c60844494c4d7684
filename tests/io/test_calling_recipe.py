"""The advice on calling genotypes, run with bcftools on simulated reads with errors and damage."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.genotypes.toy import harmonised, save, simulate
from tps_galaxy.errors import InputError
from tps_galaxy.io.genotypes.read import read_genotypes
from tps_galaxy.io.genotypes.vcf.reference_calls import CALL_ALL_SITES

pytestmark = pytest.mark.skipif(not shutil.which("bcftools"), reason="bcftools is not installed")

RECIPE = re.search("'(.*)'", CALL_ALL_SITES)[1]
SNPS, LENGTH, SPACING = 1200, 40, 100
TOY = simulate(SNPS, 4, diploid=0, missing=0)
TOY = TOY.but(chrom=np.full(SNPS, "1", dtype=object), pos=SPACING * np.arange(SNPS) + 50)


@pytest.fixture(scope="module")
def reads(tmp_path_factory):
    """The folder of the files, and what each sample's usable reads show at each SNP, as a call."""
    folder, rng = tmp_path_factory.mktemp("reads"), np.random.default_rng(1)
    reference = rng.choice(list("ACGT"), SPACING * SNPS)
    reference[TOY.pos - 1] = TOY.second
    save(folder / "REF", [">1\n", *reference, "\n"])
    save(folder / "SITES", (f"1\t{pos}\n" for pos in TOY.pos))
    shown = np.zeros(TOY.calls.shape, dtype=int)
    for sample, name in enumerate(TOY.ids):
        genome, lines = reference.copy(), [f"@SQ\tSN:1\tLN:{len(reference)}\n@RG\tID:r\tSM:{name}\n"]
        genome[TOY.pos - 1] = np.where(TOY.calls[:, sample] == 2, TOY.first, TOY.second)
        snps = np.repeat(np.arange(SNPS), rng.poisson(0.7, SNPS))
        for start in np.sort(TOY.pos[snps] - 1 - rng.integers(LENGTH, size=len(snps))):
            bases, quality = (
                genome[start : start + LENGTH].copy(),
                rng.choice([12, 25, 37], LENGTH, p=[0.1, 0.2, 0.7]),
            )
            damage = 0.3 * 0.5 ** np.arange(LENGTH)
            bases[(bases == "C") & (rng.random(LENGTH) < damage)] = "T"
            bases[(bases == "G") & (rng.random(LENGTH) < damage[::-1])] = "A"
            wrong = rng.random(LENGTH) < 10 ** (-quality / 10)
            bases[wrong] = rng.choice(list("ACGT"), wrong.sum())
            snp, mapping = start // SPACING, rng.choice([0, 25, 37], p=[0.1, 0.3, 0.6])
            if mapping >= 25 and quality[at := TOY.pos[snp] - 1 - start] >= 20:
                shown[snp, sample] |= {TOY.second[snp]: 1, TOY.first[snp]: 2}.get(bases[at], 4)
            text = "".join(bases) + "\t" + "".join(map(chr, quality + 33))
            lines.append(f"r{len(lines)}\t0\t1\t{start + 1}\t{mapping}\t{LENGTH}M\t*\t0\t0\t{text}\tRG:Z:r\n")
        save(folder / f"{sample}.sam", lines)
    return folder, shown


def call(folder, command, samples):
    files = " ".join(f"{sample}.sam" for sample in samples)
    done = subprocess.run(
        command.replace("BAMS", files), shell=True, cwd=folder, check=True, capture_output=True
    )
    return harmonised(read_genotypes(save(folder / "calls.vcf", done.stdout)), TOY)


def test_the_manual_gives_the_same_command():
    manual = (Path(__file__).parents[2] / "docs/formats/genotypes.md").read_text()
    assert RECIPE in " ".join(manual.replace("\\\n", "").split())


@pytest.mark.parametrize("samples", [[0], [0, 1, 2, 3]], ids=["alone", "together"])
@pytest.mark.parametrize("then", ["", " | bcftools annotate -x FORMAT"], ids=["whole", "GT alone"])
def test_the_recipe_gives_the_alleles_that_the_reads_show(reads, samples, then):
    folder, shown = reads
    calls, shown = call(folder, RECIPE + then, samples), shown[:, samples]
    for bits, expected in ((0, 3), (1, 0), (2, 2)):
        assert set(calls[shown == bits]) == {expected}
    assert (calls == TOY.calls[:, samples])[calls < 3].mean() > 0.98


def test_default_calling_is_refused_alone_and_mended_together(reads):
    folder, shown = reads
    default = "bcftools mpileup -B -q 25 -Q 20 -a AD -f REF -T SITES BAMS | bcftools call -m"
    with pytest.raises(InputError, match="reference allele though no read has it"):
        call(folder, default, [0])
    calls = call(folder, default + "A", range(4))
    assert set(calls[shown == 1]) == {0} and set(calls[shown == 2]) == {2}
