"""Are the models still right? Volume, drift, and published scores against what followed."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from claimwatch.monitoring.subgroups import SMALLEST_CELL
from claimwatch.reporting import charts
from claimwatch.reporting.document import Section, captioned
from claimwatch.reporting.formatting import hidden_groups, percent, subgroup_table, totals, with_interval
from claimwatch.reporting.pages import Report
from claimwatch.scorers import scorer

OWN = "(source, scorer) = (:source, :scorer)"
SHIFTS_SHOWN = 8
MONTHS_SHOWN = 12
EVENTS_FOR_CURVE = 50


def sections(report: Report) -> Iterator[Section]:
    warnings = report.read("select * from reporting.warning order by kind desc")
    for source, title in report.titles.items():
        months = report.read("select * from reporting.monthly_volume where source = :s order by month", s=source)
        own = list(warnings["message"][(warnings["source"] == source) & warnings["scorer"].isna()])
        if len(months) or own:
            yield Section(f"Volume: {title}", warnings=own, figures=[charts.volume(months)] if len(months) else [])
    for title, key in report.scorers():
        own = list(warnings["message"][(warnings["source"] == key["source"]) & (warnings["scorer"] == key["scorer"])])
        if section := _scorer(report, title, key, own):
            yield section


def _scorer(report: Report, title: str, key: dict[str, str], warnings: list[str]) -> Section | None:
    drift = report.read(f"select * from reporting.monthly_drift where is_latest and {OWN} order by psi desc", **key)
    large = f"select * from reporting.monthly_outcome where scored >= {SMALLEST_CELL} and {OWN} order by month"
    months = report.read(large, **key)
    if drift.empty and months.empty:
        return None
    figures: list[Figure] = []
    sentences, tables, notes = [], [], []
    if len(months):
        months = months.tail(MONTHS_SHOWN).reset_index(drop=True)
        sentences.append("Scores as they were first published, against what followed.")
        if months["auroc"].count() > 1:
            figures += [charts.discrimination(months), charts.observed_and_expected(months)]
        if months["observed"].sum() >= EVENTS_FOR_CURVE:
            bins = report.read("report/calibration.sql", since=months["month"].dt.date.dropna().tolist()[:1], **key)
            figures.append(charts.calibration("Calibration of published scores", bins))
        subgroups = report.read(f"select * from reporting.subgroup where basis = 'published' and {OWN}", **key)
        tables += [_outcomes(months), captioned(subgroup_table(subgroups), "By subgroup")]
        notes = hidden_groups(subgroups)
    elif scorer(key["scorer"]).outcome:
        sentences.append("No published score has a known outcome yet.")
    if len(drift):
        judged = drift[drift["verdict"] != "too few rows"]
        counts = ", ".join(f"{count} {verdict}" for verdict, count in judged["verdict"].value_counts().items())
        counts = counts or "too few rows to tell"
        sentences.append(f"Features and score on {drift['as_of'][0]:%Y-%m-%d}, against the training rows: {counts}.")
        if len(judged):
            figures.append(charts.drift(judged.head(SHIFTS_SHOWN)))
            tables.append(_missing(judged))
    return Section(title, "\n\n".join(sentences), tables, figures, warnings=warnings, notes=notes)


def _outcomes(months: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "month": months["month"].dt.strftime("%b %Y"),
            "scores": months["scored"],
            "events": months["observed"],
            "expected": months["expected"].round(),
            "observed / expected": months["observed_to_expected"],
            "AUROC (95% interval)": with_interval(months),
            "calibration slope": months["calibration_slope"],
            **totals(months),
        }
    )
    return captioned(table.dropna(axis="columns", how="all"), "Outcomes")


def _missing(drift: pd.DataFrame) -> pd.DataFrame:
    rows = drift[(drift["missing"] - drift["missing_in_training"]).abs() >= 0.05].head(SHIFTS_SHOWN)
    shares = {"in training": percent(rows["missing_in_training"], 0), "now": percent(rows["missing"], 0)}
    return captioned(rows[["feature"]].assign(**shares), "Missing values that have moved")
