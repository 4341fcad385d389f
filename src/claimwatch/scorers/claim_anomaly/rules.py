"""The claim rules. Each is one file in sql/rules, whose first lines declare it.

    -- Reason: the finding in words, with any column of the query in braces. An indented line continues it.
    -- Authority: what it rests on, likewise.
    -- Chance: the share of its dollars that the queue expects back, if not 0.8.
    -- Needs: the reference table without which it is off.
    -- Not for: a source that lacks what it needs, then a comma and why.
    -- Unless: a rule that says the same of the whole claim.

The query gives claim_key, claim_id and member_id, and may give line_number, related_claim_id, amount,
effective_on and effective_until. A hit with an amount flags its claim.

A rule that needs only one member's claims reads checked_member, checked_claim and checked_line, which
sql/claim_anomaly/checked.sql fills with those of the members who have news. A rule that weighs the whole source has
its query under the line `-- Across the plan.` That may read core.claims(). To spare it that, a first query above the
line may select findings by member_id from the checked tables, which the second gets as JSON from the query `:findings`.
"""

import re
from dataclasses import dataclass
from functools import cache

from sqlalchemy import Connection

from claimwatch.bundle import SQL
from claimwatch.sources import reference
from claimwatch.warehouse.statements import execute, statement

DECLARATION = re.compile(r"^-- (Reason|Authority|Chance|Needs|Not for|Unless): (.*)", re.MULTILINE)
ACROSS_THE_PLAN = "-- Across the plan.\n"
FILES = {table.name: table.usual_name for table in reference.SOURCE.tables}


@dataclass(frozen=True)
class Rule:
    name: str
    reason: str
    authority: str
    chance: str = "0.8"
    needs: str = ""
    not_for: str = ""
    unless: str = ""

    @property
    def sql(self) -> str:
        return f"rules/{self.name}.sql"

    @property
    def of_members(self) -> str:
        query = statement(self.sql).partition(ACROSS_THE_PLAN)[0]
        return query if "checked_" in query else ""

    @property
    def of_plan(self) -> str:
        return statement(self.sql).partition(ACROSS_THE_PLAN)[2]


@cache
def rules() -> dict[str, Rule]:
    found = {}
    for path in sorted((SQL / "rules").glob("*.sql")):
        declared = DECLARATION.findall(statement(f"rules/{path.name}").replace("\n--   ", " "))
        found[path.stem] = Rule(path.stem, **{key.lower().replace(" ", "_"): value for key, value in declared})
    return found


def rules_off(db: Connection, *sources: str) -> dict[str, str]:
    """Why, for each rule that cannot run on some of these sources."""
    loaded = set(execute(db, "select raw_table from core.reference_files()").scalars())
    off = {}
    for name, rule in rules().items():
        if rule.needs and rule.needs not in loaded:
            off[name] = f"the inbox's reference folder has no {FILES[rule.needs]}"
        elif rule.not_for.partition(",")[0] in sources:
            off[name] = f"only in {rule.not_for}"
    return off
