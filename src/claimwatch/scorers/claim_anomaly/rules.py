"""The claim rules. Each is one file in sql/rules, which starts with its reason and says if nothing is due."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from claimwatch.bundle import SQL
from claimwatch.core.snapshot import Snapshot
from claimwatch.warehouse.statements import avoiding, statement


@dataclass(frozen=True)
class Rule:
    name: str
    reason: str
    """May name the {related} claim."""
    leaves_nothing_due: bool
    """Such a rule flags the claim, with its whole payment at stake."""


@cache
def rules() -> list[Rule]:
    """Those that flag come first."""
    found = []
    for path in sorted((SQL / "rules").glob("*.sql")):
        reason, due, *_ = statement(f"rules/{path.name}").splitlines()
        found.append(Rule(path.stem, reason.removeprefix("-- Reason: "), due == "-- Nothing is due."))
    return sorted(found, key=lambda rule: not rule.leaves_nothing_due)


def rule_hits(snapshot: Snapshot) -> pd.DataFrame:
    """One row for each live claim and rule that it breaks."""
    with avoiding(snapshot.db, "mergejoin"):
        hits = (
            snapshot.read(f"rules/{rule.name}.sql", enrolment_date=snapshot.enrolment_date).assign(rule=rule.name)
            for rule in rules()
        )
        return pd.concat(hits, ignore_index=True)


def rule_reasons(hits: str | None) -> list[str]:
    """From a claim's hits as claims.sql lists them: a line for each, with the rule and any related claim."""
    related = dict(hit.partition(" ")[::2] for hit in (hits or "").splitlines())
    return [rule.reason.format(related=related[rule.name]) for rule in rules() if rule.name in related]


def nothing_is_due(hits: pd.Series) -> pd.Series:
    names = "|".join(rule.name for rule in rules() if rule.leaves_nothing_due)
    return hits.str.contains(rf"(?m)^(?:{names})\b", na=False)
