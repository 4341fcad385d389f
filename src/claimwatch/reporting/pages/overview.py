"""Can today's numbers be trusted? Freshness, warnings, loads and checks."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from claimwatch.reporting.document import Section, captioned
from claimwatch.reporting.pages import Report
from claimwatch.scorers import every_scorer, scorer_of

MOST_ROWS = 20


def sections(report: Report) -> Iterator[Section]:
    sources = report.read("select * from reporting.freshness order by source")
    if sources.empty:
        steps = "Put files in the inbox, then run `claimwatch run` or the nightly DAG."
        yield Section("Nothing is loaded yet", f"{steps} For the demo's data, use `claimwatch --demo report`.")
        return
    yield _freshness(report, sources)
    yield _warnings(report)
    yield _loads(report)
    yield _checks(report)


def _freshness(report: Report, sources: pd.DataFrame) -> Section:
    names = {"of_claims": scorer_of("claim").name, "of_stays": scorer_of("stay").name}
    totals = report.read("report/totals.sql", **names).iloc[0]
    state = np.select(
        [(sources["blocked_files"] > 0) | sources["problem"].notna(), sources["is_stale"], sources["as_of"].isna()],
        ["blocked", "stale", "not published"],
        "fresh",
    )
    table = pd.DataFrame(
        {
            "source": sources["source"].map(report.titles),
            "state": state,
            "as of": sources["as_of"],
            "data date": sources["data_date"],
            "last delivery": sources["last_delivery"],
            "published (UTC)": sources["published_at"].str[:16],
        }
    )
    stopped = sources.dropna(subset="problem")
    return Section(
        "Today's scores",
        facts={label.capitalize().replace("_", " "): f"{count:,}" for label, count in totals.items()},
        warnings=[f"{row.source}: {_problem(report, row.problem)}" for row in stopped.itertuples()],
        tables=[table.dropna(axis="columns", how="all")],
        notes=[
            "The data date is the last day of service that the run knew of. Sources with no real calendar have none.",
            *report.read("report/unpublished.sql")["note"],
        ],
    )


def _problem(report: Report, problem: str) -> str:
    """A file's name can hold a member's id, and so can any message that names a file."""
    return problem if report.with_ids else "the last run did not publish. `claimwatch status` says why."


def _warnings(report: Report) -> Section:
    found = report.read("select * from reporting.warning order by kind desc, source, scorer")
    whole = found["scorer"].isna()
    titles = {scorer.name: scorer.words.title for scorer in every_scorer()}
    table = found[~whole].assign(scorer=found["scorer"].map(titles)).rename(columns={"message": "finding"})
    return Section(
        "Warnings",
        "Monitoring has the figures behind these." if len(found) else "Monitoring has found nothing to look into.",
        warnings=[f"{row.source}: {row.message}" for row in found[whole].itertuples()],
        tables=[table.drop(columns="kind")],
    )


def _loads(report: Report) -> Section:
    troubled = report.read("report/troubled_files.sql")
    if not report.with_ids:
        troubled = troubled.drop(columns=["file", "message"])
    return Section(
        "Loads",
        "Files in use, by source. Rejected rows are kept in the quarantine, and reach no score.",
        tables=[report.read("report/loads.sql"), _first(troubled, "Files that were blocked or had rows rejected")],
    )


def _checks(report: Report) -> Section:
    failed = report.read("report/failed_checks.sql")
    total = report.read("select count(*) from reporting.quality_check").iloc[0, 0]
    return Section(
        "Checks",
        f"{total - len(failed):,} of {total:,} checks passed. A block stops publishing; a warning does not.",
        tables=[_first(failed, "Checks that did not pass")],
    )


def _first(rows: pd.DataFrame, caption: str) -> pd.DataFrame:
    more = f" (the newest {MOST_ROWS} of {len(rows):,})" if len(rows) > MOST_ROWS else ""
    return captioned(rows.head(MOST_ROWS), caption + more)
