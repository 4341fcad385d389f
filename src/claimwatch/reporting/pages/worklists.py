"""Whom to call and what to look into: the top of each worklist, less what is decided."""

from collections.abc import Iterator

import pandas as pd

from claimwatch import scorers
from claimwatch.reporting.document import Section, captioned
from claimwatch.reporting.formatting import percent
from claimwatch.reporting.pages import Report
from claimwatch.reporting.reviews import reason_kinds
from claimwatch.reporting.worklists import WORKLISTS
from claimwatch.warehouse.statements import execute, fragment, identifier

# Dates of service and diagnoses can point to a person as surely as an id.
IDENTIFYING = ["claim_id", "member_id", "stay_id", "served", "discharged", "why", "diagnosis"]
CLAIM = """
    claim_id, member_id, provider_id, service_date as served, score, case when is_flagged then 'flagged' end as flag,
    round(paid_amount) as "paid $", round(excess_amount) as "excess $", reasons
"""
QUEUE = """
    select
        position, claim_id, member_id, provider_id, service_date as served, care_setting as setting,
        round(paid_amount) as "paid $", round(amount_at_stake) as "at stake $", reasons
    from reporting.claim_queue where source = :source and position <= :top order by position
"""
PEERS = """
    select provider_id, specialty, round(amount_at_stake) as "at stake $", reasons
    from reporting.provider_anomaly where source = :source and reasons is not null and decision is null
    order by amount_at_stake desc, provider_id limit :top
"""
PROVIDER = 'provider_id, score, claims, flagged, round(excess_amount) as "excess $"'
STAY = """
    stay_id, member_id, cast(discharged_at as date) as discharged, score as risk, tier,
    case when is_flagged then 'flagged' end as flag, days_left as "days left", reasons
"""
CALLS = """
    select
        position, member_id, kind as cause, why, days_left as "days left", diagnosis, discharged_to as "discharged to",
        assignee
    from reporting.care_list where source = :source and position <= :top order by position
"""
MEMBER = {
    "event": "score as risk",
    "count": "score as {unit}, admission_probability as risk",
    "amount": "round(score) as {unit}, high_cost_probability as risk",
}


def sections(report: Report) -> Iterator[Section]:
    for title, key in report.scorers():
        source, scorer = key["source"], scorers.scorer(key["scorer"])
        facts = {}
        if scorer.entity == "claim":
            providers = captioned(_top(report, "provider_anomaly", PROVIDER, source), "Providers with the most flags")
            rules = captioned(report.read("report/rule_hits.sql", source=source), "Rules broken")
            tables = [
                _claims(report, report.read(QUEUE, source=source, top=report.top), "The queue"),
                captioned(report.read(PEERS, source=source, top=report.top), "Providers unlike their specialty"),
                _claims(report, _top(report, "claim_anomaly", CLAIM, source), "Highest scores"),
                providers,
                rules,
                _hit_rates(report, source),
            ]
            facts = _flags(report, source)
        elif scorer.entity == "stay":
            tables = [_top(report, "readmission_risk", STAY, source)]
        else:
            score = MEMBER[str(scorer.outcome)].format(unit=scorer.words.unit)
            columns = f"member_id, {score}, tier, reasons"
            tables = [_top(report, "member_risk", columns, source, scorer.name)]
        remark = " The list is empty." if tables[0].empty else ""
        yield Section(title, scorer.words.meaning + remark, tables, facts=facts)
        if scorer.entity == "claim":
            yield from _calls(report, source)
    if not report.with_ids:
        yield Section("Ids are left out", "For ids, dates and full reasons, use `claimwatch report --with-ids`.")


def _calls(report: Report, source: str) -> Iterator[Section]:
    rows = report.read(CALLS, source=source, top=report.top).dropna(axis="columns", how="all")
    if len(rows):
        text = "Members to reach today: recent discharges first, then high and rising risks."
        shown = rows.drop(columns=["cause"] if report.with_ids else IDENTIFYING, errors="ignore")
        yield Section(f"Calls: {report.titles[source]}", text, [shown])


def _top(report: Report, view: str, columns: str, source: str, scorer: str | None = None) -> pd.DataFrame:
    """The highest rows that are still to be worked."""
    # Ranks run without gaps, so they lie within as many more as there are decisions.
    count = "select :top + count(*), scores.top_ranks() from scores.decision where (source, subject) = (:source, :kind)"
    last, indexed = execute(report.db, count, top=report.top, source=source, kind=view.partition("_")[0]).one()
    own = {
        "member_risk": "rank <= :within and scorer = :scorer",
        "readmission_risk": "not is_back and is_open is not false",
    }
    sql = f"""
        select rank, :columns from :view as listed
        where source = :source and {WORKLISTS[view].undecided} and {own.get(view, "rank <= :within")}
        order by rank limit :top
    """
    given = {"columns": fragment(columns), "view": identifier(f"reporting.{view}"), "source": source, "scorer": scorer}
    rows = report.read(sql, **given, within=min(last, indexed), top=report.top)
    if len(rows) < report.top and last > indexed:
        rows = report.read(sql, **given, within=last, top=report.top)
    if "risk" in rows:
        rows["risk"] = percent(rows["risk"], 1 if rows["risk"].max() >= 0.05 else 2)
        if not report.with_ids:  # the month of an admission is a date of service
            rows["reasons"] = rows["reasons"].str.replace(r"(since|in) [A-Z]\w+ \d{4}", "in the last year", regex=True)
    if not report.with_ids:
        rows = rows.drop(columns=IDENTIFYING, errors="ignore")
    return rows.dropna(axis="columns", how="all")


def _claims(report: Report, rows: pd.DataFrame, caption: str) -> pd.DataFrame:
    if len(rows) and not report.with_ids:
        rows = rows.drop(columns=IDENTIFYING, errors="ignore")
        rows["reasons"] = [", ".join(reason_kinds(reasons)) or None for reasons in rows["reasons"]]
    return captioned(rows, caption)


def _flags(report: Report, source: str) -> dict[str, str]:
    totals = execute(report.db, "report/flags.sql", source=source).one()
    facts = {"Flagged": f"{totals.flagged:,}", "Decided": f"{totals.decided:,}", "In the queue": f"{totals.queued:,}"}
    dollars = {"At stake in the queue": totals.at_stake, "Confirmed": totals.identified, "Recovered": totals.recovered}
    return facts | {name: f"${amount:,.0f}" for name, amount in dollars.items()}


def _hit_rates(report: Report, source: str) -> pd.DataFrame:
    sql = "select * from reporting.review_hit_rate where source = :source order by kind, reviewed desc, name"
    rows = report.read(sql, source=source).drop(columns="source")
    return captioned(rows.assign(hit_rate=percent(rows["hit_rate"], 0)), "Hit rate among reviewed flags")
