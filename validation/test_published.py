"""The published method against its authors' own results."""

import numpy as np
import pandas as pd

from tps_galaxy.dating.published.lookup import published_dates
from tps_galaxy.dating.published.runs import OLDEST_REFERENCE_BP, fit_published
from tps_galaxy.io.tables.profiles import read_profiles
from tps_galaxy.io.tables.samples.read import read_samples


def calibrate_on(path, **options):
    samples, profiles = read_samples(path), read_profiles(path)
    assert samples.ids.tolist() == profiles.ids.tolist()
    dates, errors = samples.numbers("date_bp"), samples.numbers("date_sd")
    used = samples.directly_dated & (dates <= OLDEST_REFERENCE_BP)
    return fit_published(profiles.shares[used], dates=dates[used], errors=errors[used], **options), dates[
        used
    ]


def test_dates_match_the_authors_tool(data):
    folder = data / "tps2019/authors"
    model, _ = calibrate_on(folder / "TPS_reference_ids.xlsx", prune=False)
    queries = read_profiles(folder / "TPS_test_ids.xlsx")
    theirs = pd.read_excel(folder / "tool_results.xlsx", "TPSresults", engine="calamine")
    assert theirs["ID"].astype(str).tolist() == queries.ids.tolist()
    ours = published_dates(model, queries.shares)
    for column, found in {
        "TPSpredictions": ours.date,
        "TPSstdPredictions": ours.error,
        "TPSCIlower": ours.runs_low,
        "TPSCIupper": ours.runs_high,
    }.items():
        median, high = np.percentile(np.abs(found - theirs[column]), [50, 95])
        print(f"{column}: off by a median of {median:.0f} years, 95th percentile {high:.0f}")
        assert median <= 25
        assert high <= 120


def test_median_error_is_the_papers(data):
    table = pd.read_excel(data / "tps2019/authors/paper_results.xlsx", "RefPanel", engine="calamine")
    shares = table.filter(like="Component").to_numpy()
    dates, errors = table["DateBP"].to_numpy(), table["DeltaT95CI"].to_numpy() / 2
    model = fit_published(shares, dates=dates, errors=errors, prune=False)
    error = np.nanmedian(np.abs(model.left_out_dates - dates))
    print(f"median error {error:.0f} years; {np.isfinite(model.left_out_dates).sum()} of {len(dates)} tested")
    assert len(dates) == 496
    assert abs(error - 324) <= 20


def test_pruning_keeps_as_many_as_the_paper(data):
    model, dates = calibrate_on(data / "tps2019/authors/TPSpaper.xlsx")
    print(f"pruning keeps {model.kept.sum()} of {len(dates)}")
    assert len(dates) == 602
    assert 450 <= model.kept.sum() <= 500


def test_the_command_line_gives_the_authors_dates(data, tps, tmp_path):
    authors = data / "tps2019/authors"
    references, panel, out = (
        authors / "TPS_reference_ids.xlsx",
        tmp_path / "panel.npz",
        tmp_path / "dates.tsv",
    )
    tps("calibrate", "--samples", references, "--profiles", references, "--no-prune", "--out", panel)
    tps(
        "date",
        "--panel",
        panel,
        "--profiles",
        authors / "TPS_test_ids.xlsx",
        "--method",
        "published",
        "--out",
        out,
    )
    theirs = pd.read_excel(authors / "tool_results.xlsx", "TPSresults", index_col="ID", engine="calamine")
    ours = pd.read_csv(out, sep="\t", index_col="id")
    differences = (ours["date_bp"] - theirs["TPSpredictions"].rename(index=str)).abs()
    print(
        f"Command line: median {differences.median():.0f}, 95th percentile {differences.quantile(0.95):.0f}"
    )
    assert differences.count() == 495
    assert differences.median() <= 25
    assert differences.quantile(0.95) <= 120
