"""The pages of one claim, member or provider. Each function takes the values that were sealed into its link."""

from typing import Any

from sqlalchemy import Row

from claimwatch.web.visit import Refused, Visit

TIMELINE_ROWS = 40
THIS_CLAIM = """
    source = :source and claim_id = :claim_id and claim_key = :claim_key
    and (:member_id is null or member_id = :member_id)
"""
THIS_MEMBER = "source = :source and member_id = :member_id"
GONE = "The warehouse does not have this {}, or no longer does."


def claim(visit: Visit, **key: Any) -> dict[str, Any]:
    history = visit.rows("web/claim_history.sql", **key)
    if not history:
        raise Refused(404, GONE.format("claim"))
    hits = visit.rows(f"select * from reporting.claim_rule_hit where {THIS_CLAIM} order by amount desc", **key)
    nearby = visit.rows("web/nearby_claims.sql", related=[hit.related_claim_id for hit in hits], **key)
    return {
        "claim": visit.row(f"select * from reporting.claim where {THIS_CLAIM}", **key),
        "score": visit.row("web/claim_score.sql", **key),
        "member": visit.row(f"select * from reporting.member where {THIS_MEMBER}", **key),
        "lines": _lines(visit, key),
        "hits": hits,
        "related": [(other, _lines(visit, other._asdict())) for other in nearby if other.is_related],
        "nearby": [other for other in nearby if not other.is_related],
        "history": history,
    }


def member(visit: Visit, skipped: int = 0, **key: Any) -> dict[str, Any]:
    found = visit.row(f"select * from reporting.member where {THIS_MEMBER}", **key)
    timeline = visit.rows("web/timeline.sql", skipped=skipped, rows=TIMELINE_ROWS + 1, **key)
    if not found and not timeline:
        raise Refused(404, GONE.format("member"))
    return {
        "member": found,
        "why": visit.row("web/member_why.sql", **key),
        "state": visit.row(f"select * from scores.last_contact where {THIS_MEMBER}", **key),
        "hcc": visit.row(f"select conditions from reporting.member_hcc where {THIS_MEMBER}", **key),
        "risks": visit.rows("web/member_risks.sql", **key),
        "stays": visit.rows("web/member_stays.sql", **key),
        "months": visit.rows("web/member_months.sql", **key),
        "contacts": visit.rows(f"select * from reporting.contact where {THIS_MEMBER} order by contact_id desc", **key),
        "timeline": timeline[:TIMELINE_ROWS],
        "older": skipped + TIMELINE_ROWS if len(timeline) > TIMELINE_ROWS else None,
    }


def provider(visit: Visit, **key: Any) -> dict[str, Any]:
    found = visit.row("web/provider.sql", **key)
    if not found:
        raise Refused(404, GONE.format("provider"))
    filters = {"kind": None, "setting": None, "least": None, "provider": key["provider_id"]}
    return {
        "provider": found,
        "measures": visit.rows("web/provider_peers.sql", specialty=found.specialty, **key),
        "rows": visit.rows("web/queue.sql", source=key["source"], **filters, rows=10, page=1),
    }


def _lines(visit: Visit, key: dict[str, Any]) -> list[Row[Any]]:
    return list(visit.rows(f"select * from reporting.claim_line where {THIS_CLAIM} order by line_number", **key))
