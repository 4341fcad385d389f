"""Runs the claim rules, and reads their hits back."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from claimwatch import codes
from claimwatch.bundle import digest
from claimwatch.core.snapshot import Snapshot
from claimwatch.core.timeline import claim_digests
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.scorers.claim_anomaly.rules import Rule, rules, rules_off
from claimwatch.warehouse.statements import avoiding, execute, statement

BY_MEMBER = ScoreTable("member_rule_hits", "scores.member_rule_hits", ("member_id",))
KEY = ["claim_key", "rule", "line_number"]
TYPES = {
    "claim_key": "int64",
    **dict.fromkeys(["rule", "claim_id", "member_id", "related_claim_id", "reason", "authority"], "str"),
    "line_number": "Int32",
    "amount": "float64",
    **dict.fromkeys(["effective_on", "effective_until"], "datetime64[s]"),
}


def rule_hits(snapshot: Snapshot, writer: ScoreWriter) -> pd.DataFrame:
    """One row for each rule and each live claim or line that breaks it."""
    off = rules_off(snapshot.db, snapshot.source.name)
    on = [rule for name, rule in rules().items() if name not in off]
    params = {"enrolment_date": snapshot.enrolment_date, **_complications(snapshot)}
    with avoiding(snapshot.db, "mergejoin", "nestloop"):
        of_members = _by_member(snapshot, writer, [rule for rule in on if rule.is_by_member])
        hits = pd.concat([of_members, _run(snapshot, [rule for rule in on if not rule.is_by_member], **params)])
    instead = hits["rule"].map({name: rule.unless for name, rule in rules().items()})
    is_said = pd.MultiIndex.from_arrays([hits["claim_key"], instead]).isin(pd.MultiIndex.from_frame(hits[KEY[:2]]))
    hits = hits[~is_said].sort_values([*KEY, "reason"], ignore_index=True)
    # A late charge can have the number of another line.
    amounts = hits.groupby(KEY, dropna=False)["amount"].transform("sum", min_count=1).round(2)
    return hits.assign(amount=amounts).drop_duplicates(KEY)


def hits_of(claims: pd.DataFrame) -> pd.DataFrame:
    """The hits that claims.sql lists, each with its claim's place in the frame. Those with most at stake come first."""
    listed = claims["rules"].reset_index(drop=True).dropna()
    rows = [(claim, *hit.split("\t")) for claim, text in listed.items() for hit in text.split("\n")]
    hits = pd.DataFrame(rows, columns=["claim", "rule", "number", "amount", "reason"]).replace("", None)
    hits = hits.astype({"claim": int, "number": float, "amount": float, "reason": "str"})
    chances = {name: float(rule.chance) for name, rule in rules().items()}
    hits["chance"] = hits["rule"].map(chances).astype(float)
    return hits.loc[(hits["amount"] * hits["chance"]).sort_values(ascending=False, kind="stable").index]


def _by_member(snapshot: Snapshot, writer: ScoreWriter, chosen: list[Rule]) -> pd.DataFrame:
    """Each member's hits are stored, and found again only when their claims, the tables or the rules change."""
    db = snapshot.db
    tables = execute(db, "select file_id, name, precedence from core.reference_files() order by 1").all()
    shared = digest([tuple(file) for file in tables], [statement(rule.sql) for rule in chosen])

    def check(members: pd.DataFrame) -> Iterator[pd.DataFrame]:
        execute(db, "claim_anomaly/checked.sql", members=members["member_id"].tolist(), **snapshot.params)
        found = _run(snapshot, chosen)
        execute(db, "drop table checked_claim, checked_line")
        texts = found.to_json(orient="records", lines=True, date_format="iso").splitlines() if len(found) else []
        hits = pd.Series(texts, found["member_id"], "str").groupby(level=0).agg(",".join).rename("hits")
        yield members[["member_id"]].join(hits.astype("str"), on="member_id")

    members = claim_digests(snapshot).assign(shared=shared)
    version = writer.put_changed(BY_MEMBER, None, members, check)
    sql = """
        select hits from scores.member_rule_hits
        where series_id = :series_id and scores.is_in(:edition_id, added_in, removed_in) and hits is not null
    """
    stored = json.loads(f"[{','.join(execute(db, sql, **vars(version)).scalars())}]")
    return pd.DataFrame(stored, columns=list(TYPES)).astype(TYPES)


def _run(snapshot: Snapshot, chosen: list[Rule], **params: Any) -> pd.DataFrame:
    return pd.concat([_worded(rule, snapshot.read(rule.sql, **params)) for rule in chosen], ignore_index=True)


def _worded(rule: Rule, found: pd.DataFrame) -> pd.DataFrame:
    rows: list[Any] = found.to_dict("records")
    words = {name: [getattr(rule, name).format_map(row) for row in rows] for name in ("reason", "authority")}
    hits = found.assign(rule=rule.name, **words).reindex(columns=list(TYPES)).astype(TYPES)
    # Ids are free text, and these separate hits and reasons.
    return hits.assign(reason=hits["reason"].str.replace(r"[;\t\n]", ",", regex=True))


def _complications(snapshot: Snapshot) -> dict[str, str]:
    """CMS's lists take a while to load, so only a source with stays in ICD-10 gets them."""
    sql = """
        select 1 from core.claims(:source, :as_of)
        where is_admission and drg is not null and principal_diagnosis like '10:%' limit 1
    """
    levels = codes.complications() if len(snapshot.read(sql)) else {}
    names = {"major_complications": "MCC", "complications": "CC"}
    return {name: " ".join(code for code, own in levels.items() if own == level) for name, level in names.items()}
