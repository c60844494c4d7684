"""From the model's findings to the audit, and the words of a chronology table."""

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Ints, Strings
from tps_galaxy.chronology.distribution import DateDistribution
from tps_galaxy.chronology.site.audit import SIGNIFICANCE, holm
from tps_galaxy.dating.wording import QUANTILES, Reasons, date_columns

_REJECTED = 0.95
# From about this probability, a wrong date or a false link widens the 95% interval.
_WORTH_SAYING = 0.04


def audit(findings: pd.DataFrame, sites: Ints) -> pd.DataFrame:
    """The findings, with `conflict_p`, `site_conflict_p`, and in `conflict` what a date is at odds with.

    A date is tested against its site, its genome and its relatives. A site is tested against the panel by the
    median of its dates' p-values.
    """
    tests = holm(findings[["relatives_p", "site_p", "genome_p"]].to_numpy().ravel()).reshape(-1, 3)
    relatives, site, genome = tests.T < SIGNIFICANCE
    by_site = findings["panel_p"].groupby(sites)
    medians = by_site.median().where(by_site.count() > 1)
    site_p = pd.Series(holm(medians.to_numpy()), medians.index).loc[sites].to_numpy()
    panel = (site_p < SIGNIFICANCE) & findings["panel_p"].notna()
    least = np.fmin.reduce(tests, axis=1)
    conflict = np.select(
        [relatives, site, panel, genome, least >= 0], ["relatives", "site", "panel", "genome", "none"], ""
    )
    return findings.assign(conflict_p=least, site_conflict_p=site_p, conflict=conflict)


def chronology_table(
    findings: pd.DataFrame, distribution: DateDistribution, stated: DateDistribution, ids: Strings
) -> pd.DataFrame:
    """`ids` names the rows that the findings point to."""
    dates = date_columns(distribution.quantiles(QUANTILES))
    in_words, calendar_date, dated = (
        dates.pop("calendar_95"),
        dates.pop("calendar_date"),
        findings["status"] == "ok",
    )
    return findings[["id", "status"]].assign(
        **dates,
        calendar_95=in_words,
        evidence=np.where(dated, _evidence(findings), ""),
        conflict_p=findings["conflict_p"].round(4),
        conflict=findings["conflict"],
        calendar_date=calendar_date,
        site=findings["site"],
        stated_date_bp=findings["stated_date_bp"].round().astype("Int64"),
        dated_site_mates=findings["mates"],
        site_conflict_p=findings["site_conflict_p"].round(4),
        genome_status=findings["genome_status"],
        reason=_reasons(findings, stated, ids),
    )


def _evidence(findings: pd.DataFrame) -> list[str]:
    sources = [
        np.where(findings["wrong"] > _REJECTED, "", findings["kind"]),
        np.where(findings["mates"] > 0, "site", ""),
        np.where(findings["relatives"] > 0, "relatives", ""),
        np.where(findings["genome_status"] == "ok", "genome", ""),
    ]
    return ["; ".join(filter(None, used)) for used in zip(*sources, strict=True)]


def _reasons(findings: pd.DataFrame, stated: DateDistribution, ids: Strings) -> list[str]:
    said, status, conflict = Reasons(len(findings)), findings["status"], findings["conflict"]
    add, wrong, false = said.add, findings["wrong"], findings["false_link"]
    add(status == "no_evidence", "It has no date, no dated site-mate or relative, and no usable genome")
    add(status == "out_of_range", "Its stated date is older than 55,000 BP, where the model ends")
    add(findings["same_as"] != "", "It is the same person as {}", findings["same_as"])
    add(
        findings["reference"] != "",
        "It is the panel's reference {}, whose date there was not used",
        findings["reference"],
    )
    add(
        conflict == "relatives",
        "Its stated date conflicts with that of its relative {}: a date or the kinship is wrong",
        ids[findings["opposed"]],
    )
    add(conflict == "site", "Its stated date differs from the others of its site")
    add((conflict == "site") & (findings["panel_p"] < SIGNIFICANCE), "Its genome is against that date too")
    add(conflict == "genome", "Its genome conflicts with its stated date")
    add(
        findings["site_conflict_p"] < SIGNIFICANCE,
        "The whole site is unlike the panel: its genomes point to another time than its dates",
    )
    add(wrong > _WORTH_SAYING, "Its stated date is wrong with a probability of {:.0%}", wrong.clip(0, 0.99))
    alone = date_columns(stated.quantiles(QUANTILES))["calendar_95"]
    add((wrong > _WORTH_SAYING) & (wrong <= _REJECTED), "By itself, that date gives {}", alone)
    add(
        (false > _WORTH_SAYING) & (conflict != "relatives"),
        "Its kinship with {} is false with a probability of {:.0%}",
        ids[findings["doubted"]],
        false.clip(0, 0.99),
    )
    add(
        (findings["new_period"] > 0.5) & (conflict != "site"),
        "It is probably of another period than its dated site-mates",
    )
    why = [f". {reason}".rstrip(". ") for reason in findings["genome_reason"]]
    add(~findings["genome_status"].isin(["ok", ""]), "Its genome was not used{}", why)
    return said.texts()
