"""Publishes the stays themselves, whether or not a model scores them."""

from claimwatch.core.snapshot import Snapshot
from claimwatch.core.stays import stays
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter

TABLE = ScoreTable(
    "stay", "scores.stay", ("stay_id", "member_id"), faults={"readmitted with no return": "readmitted > returned"}
)
COLUMNS = [
    "stay_id",
    "member_id",
    "admitted_at",
    "discharged_at",
    "admissions",
    "exclusion",
    "is_planned",
    "planned_rule",
    "return_stay_id",
    "days_to_return",
    "returned",
    "readmitted",
    "is_closed",
    "is_observed",
    "discharged_to",
    "provider_id",
    "principal_diagnosis",
]


def score(snapshot: Snapshot, writer: ScoreWriter) -> None:
    writer.put_rows(TABLE, None, stays(snapshot)[COLUMNS])


def close(snapshot: Snapshot, writer: ScoreWriter) -> None:
    writer.close(TABLE, None)
