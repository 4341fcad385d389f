"""Stores what files state as versions, each in force from its known date until the next."""

from sqlalchemy import Connection

from claimwatch.warehouse.statements import avoiding, column_types, execute, fragment, identifier

KEYS = {
    "member": ("member_id",),
    "member_year": ("member_id", "year"),
    "claim": ("claim_key",),
    "drug_fill": ("fill_id",),
}
# What a statement says about itself. Its other columns are stored.
PROVENANCE = ("file_id", "delivered_on", "dated_on", "precedence", "is_void")
# A change in these alone makes no version.
ORIGIN = ("record", "sent_digest")
# A change in these makes a version, but with the same fingerprint, so that a decision on the claim still holds.
DETAILS = (
    *("claim_key", "data_source", "care_setting", "is_denied", "is_late_charge", "clinician_id", "revenue_centers"),
    *("allowed_amount", "charge_amount", "lines_digest", "condition_codes"),
)


def add_versions(db: Connection, source: str, table: str, statements: str, *, into: str = "") -> None:
    """Insert the versions of a rendered query's statements into a table of core, or into another like it."""
    columns = column_types(db, statements)
    stored = [name for name in columns if name not in PROVENANCE]
    content = [name for name in stored if name not in ORIGIN]
    # Sorting finds the few repeats among millions of keys far sooner than hashing does.
    with avoiding(db, "hashagg", "mergejoin"):
        execute(
            db,
            "core/versions.sql",
            source=source,
            table=identifier(into or f"core.{table}"),
            key=identifier(*KEYS[table]),
            stored=identifier(*stored),
            content=identifier(*content),
            reviewed=identifier(*(name for name in content if name not in DETAILS)),
            is_void=identifier("is_void") if "is_void" in columns else False,
            statements=fragment(statements),
        )
