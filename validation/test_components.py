"""The figures of docs/validation/components.md."""

import numpy as np
import pytest

from tests.components.worlds import TEMPORAL, held_out_shares, simulate_world
from tps_galaxy.ancestry.fitting.fit import fit_ancestry
from tps_galaxy.ancestry.projection import project
from tps_galaxy.components.build import build_components
from tps_galaxy.dating.published.lookup import published_dates
from tps_galaxy.dating.published.runs import fit_published
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.harmonise.target import harmonise
from tps_galaxy.genotypes.sites import assign_folds, site_groups
from tps_galaxy.io.genotypes.plink import read_bim
from tps_galaxy.io.genotypes.read import read_genotypes
from tps_galaxy.io.tables.admixture_frequencies import read_admixture_components
from tps_galaxy.io.tables.samples.read import read_samples
from tps_galaxy.simulate import simulate_transect


def read_set(data, name):
    genotypes = read_genotypes(data / name / f"{name}.bed").load()
    return genotypes, read_samples(data / name / "samples.tsv").for_ids(genotypes.ids, name)


def reference_shares(genotypes, components, sites):
    matched = harmonise(genotypes, components.variants).genotypes
    return held_out_shares(matched, components, assign_folds(sites, 5, seed=1))


@pytest.mark.parametrize("geography", ["cline", "enclaves"])
def test_temporal_components_are_kept_and_geographic_ones_dropped(geography):
    right, seeds = 0, range(21, 26)
    for seed in seeds:
        world = simulate_world(geography, seed=seed)
        built = build_components(world.genotypes, samples=world.samples, k_max=7)
        right += world.sources_of(built.components) == TEMPORAL
    print(
        f"\n{geography}: exactly the three temporal components, in order, in {right} of {len(seeds)} worlds"
    )
    assert right == len(seeds)


@pytest.mark.parametrize(("name", "splits"), [("europe", 2), ("seven-groups", 3)])
def test_chosen_components_date_as_well_as_a_plain_fit(data, name, splits):
    genotypes, samples = read_set(data, name)
    sites, dates = site_groups(samples), samples.numbers("date_bp")
    scored = (
        samples.directly_dated & (dates <= 14_000) & (count_calls(genotypes).called >= genotypes.n_snps / 2)
    )
    predicted = np.empty((2, splits, len(samples)))
    for split, fold in np.ndindex(splits, 5):
        training = assign_folds(sites, 5, seed=21 + split) != fold
        references, used = genotypes.take(samples=training).load(), training & scored
        chosen = build_components(references, samples=samples, k_max=6).components
        for row, components in enumerate((chosen, fit_ancestry(references, k=len(chosen.names)).components)):
            shares = reference_shares(references, components, sites[training])[scored[training]]
            model = fit_published(shares, dates=dates[used], errors=samples.numbers("date_sd")[used], runs=20)
            new = project(genotypes.take(samples=~training), components=components).shares
            predicted[row, split, ~training] = published_dates(model, new).date
    errors = np.abs(predicted - dates)[:, :, scored]
    median, mean = np.median(errors, axis=2).mean(axis=1), errors.mean(axis=(1, 2))
    print(f"\n{name}, {scored.sum()} samples, chosen and plain: median {median.round()}, mean {mean.round()}")
    assert median[0] <= 1.05 * median[1]
    assert mean[0] <= 1.05 * mean[1]


@pytest.mark.parametrize("k", [None, 8], ids=["temporal", "plain K = 8"])
@pytest.mark.parametrize("name", ["simulated", "europe"])
def test_held_out_references_are_as_blunt_as_new_samples(request, name, k):
    if name == "simulated":
        transect = simulate_transect(600, snps=5000, missing=(0.5, 0.5))
        genotypes, samples = transect.genotypes, transect.samples
    else:
        genotypes, samples = read_set(request.getfixturevalue("data"), name)
    sites = site_groups(samples)
    halves, tops = assign_folds(sites, 2, seed=1), np.empty((3, len(samples)))
    for own in (halves == 0, halves == 1):
        references = genotypes.take(samples=own).load()
        fit = fit_ancestry(references, k=k) if k else build_components(references, samples=samples, k_max=5)
        plain = project(genotypes, components=fit.components).shares.max(axis=1)
        tops[0, own], tops[2, ~own] = plain[own], plain[~own]
        tops[1, own] = reference_shares(references, fit.components, sites[own]).max(axis=1)
    fitted, held_out, new = np.nanmean(tops, axis=1)
    print(f"\n{name}, K = {k}: top share {fitted:.3f} as fitted, {held_out:.3f} held out, {new:.3f} when new")
    assert abs(held_out - new) < min(0.025, (fitted - new) / 3)


def test_an_imported_p_file_has_the_frequencies_of_the_counted_allele(data):
    folder = data / "admixture"
    components = read_admixture_components(folder / "hgdp.6.P", variants=read_bim(folder / "hgdp.bim"))
    calls = harmonise(read_genotypes(folder / "hgdp.bed"), components.variants).genotypes.unpacked()
    observed = np.ma.masked_greater(calls, 2).mean(axis=1) / 2
    gap = np.abs(components.frequencies @ np.loadtxt(folder / "hgdp.6.Q").mean(axis=0) - observed).mean()
    print(f"\n{len(observed):,} SNPs: implied and observed frequencies differ by {gap:.4f}")
    assert gap < 0.005
