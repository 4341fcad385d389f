"""Runs the claim rules, and reads their hits back."""

from typing import Any

import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.scorers.claim_anomaly.rules import Rule, rules, rules_off
from claimwatch.warehouse.statements import avoiding, execute, fragment, render

KEY = ["claim_key", "rule", "line_number"]
MEMBER_HITS = ScoreTable("claim_rule_hit", "scores.claim_rule_hit", tuple(KEY))
PLAN_HITS = ScoreTable("plan_rule_hit", "scores.claim_rule_hit", tuple(KEY))
FINDINGS = ScoreTable("rule_finding", "scores.rule_finding", ("member_id", "rule", "finding"))
STORED_FINDINGS = """
    select finding from scores.rule_finding where (series_id, rule) = (:series_id, :rule) and removed_in is null
"""
TYPES = {
    "claim_key": "int64",
    **dict.fromkeys(["rule", "claim_id", "member_id", "related_claim_id", "reason", "authority"], "str"),
    "line_number": "Int32",
    "amount": "float64",
    **dict.fromkeys(["effective_on", "effective_until"], "datetime64[s]"),
}


def score(snapshot: Snapshot, writer: ScoreWriter) -> None:
    """Put the hits that a member's own claims settle, and the findings that must be weighed against the plan."""
    db, on = snapshot.db, _rules_on(snapshot)
    execute(db, "claim_anomaly/checked.sql", **snapshot.params)
    with avoiding(db, "mergejoin", "nestloop"):
        hits = _hits([(rule, snapshot.read(rule.of_members)) for rule in on if not rule.of_plan])
        findings = [
            snapshot.read("claim_anomaly/findings.sql", rule=rule.name, found=fragment(found))
            for rule in on
            if rule.of_plan and rule.of_members and (found := render(db, rule.of_members, **snapshot.params))
        ]
    execute(db, "drop table checked_member, checked_claim, checked_line")
    writer.put_rows(MEMBER_HITS, None, hits)
    writer.put_rows(FINDINGS, None, pd.concat(findings, ignore_index=True))


def close(snapshot: Snapshot, writer: ScoreWriter) -> None:
    writer.close(MEMBER_HITS, None)
    writer.close(FINDINGS, None)


def put_plan_hits(snapshot: Snapshot, writer: ScoreWriter) -> list[str]:
    """Put and close the hits of the rules that weigh the whole plan. Gives the members whose hits have changed."""
    db, series_id = snapshot.db, writer.series_id(FINDINGS, None)

    def weighed(rule: Rule) -> pd.DataFrame:
        findings = fragment(render(db, STORED_FINDINGS, series_id=series_id, rule=rule.name))
        return snapshot.read(rule.of_plan, findings=findings, enrolment_date=snapshot.enrolment_date)

    with avoiding(db, "mergejoin", "nestloop"):
        hits = _hits([(rule, weighed(rule)) for rule in _rules_on(snapshot) if rule.of_plan])
    writer.put_rows(PLAN_HITS, None, hits)
    if changes := writer.close(PLAN_HITS, None).changes:
        return list(execute(db, "select distinct member_id from (:changes) as changes", changes=changes).scalars())
    return []


def hit_series(writer: ScoreWriter) -> tuple[int, ...]:
    return writer.series_id(MEMBER_HITS, None), writer.series_id(PLAN_HITS, None)


def hits_of(claims: pd.DataFrame) -> pd.DataFrame:
    """The hits that claims.sql lists, each with its claim's place in the frame. Those with most at stake come first."""
    listed = claims["rules"].reset_index(drop=True).dropna()
    rows = [(claim, *hit.split("\t")) for claim, text in listed.items() for hit in text.split("\n")]
    hits = pd.DataFrame(rows, columns=["claim", "rule", "number", "amount", "reason"]).replace("", None)
    hits = hits.astype({"claim": int, "number": float, "amount": float, "reason": "str"})
    chances = {name: float(rule.chance) for name, rule in rules().items()}
    hits["chance"] = hits["rule"].map(chances).astype(float)
    return hits.loc[(hits["amount"] * hits["chance"]).sort_values(ascending=False, kind="stable").index]


def _rules_on(snapshot: Snapshot) -> list[Rule]:
    off = rules_off(snapshot.db, snapshot.source.name)
    return [rule for name, rule in rules().items() if name not in off]


def _hits(found: list[tuple[Rule, pd.DataFrame]]) -> pd.DataFrame:
    """One row for each rule and each claim or line that breaks it."""
    hits = pd.concat([_worded(rule, rows) for rule, rows in found], ignore_index=True)
    instead = hits["rule"].map({name: rule.unless for name, rule in rules().items()})
    is_said = pd.MultiIndex.from_arrays([hits["claim_key"], instead]).isin(pd.MultiIndex.from_frame(hits[KEY[:2]]))
    hits = hits[~is_said].sort_values([*KEY, "reason"], ignore_index=True)
    # A late charge can have the number of another line.
    amounts = hits.groupby(KEY, dropna=False)["amount"].transform("sum", min_count=1).round(2)
    return hits.assign(amount=amounts).drop_duplicates(KEY)


def _worded(rule: Rule, found: pd.DataFrame) -> pd.DataFrame:
    rows: list[Any] = found.to_dict("records")
    words = {name: [getattr(rule, name).format_map(row) for row in rows] for name in ("reason", "authority")}
    hits = found.assign(rule=rule.name, **words).reindex(columns=list(TYPES)).astype(TYPES)
    # Ids are free text, and these separate hits and reasons.
    return hits.assign(reason=hits["reason"].str.replace(r"[;\t\n]", ",", regex=True))
