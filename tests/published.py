"""What a reader sees, in a form that two warehouses can be compared by."""

HISTORY_VIEWS = ("claim_anomaly_history", "member_risk_history", "readmission_risk_history")
CURRENT_VIEWS = ("claim_anomaly", "claim_rule_hit", "provider_anomaly", "member_risk", "readmission_risk", "stay")


def rows_of(site, view, where="true", without=(), **params):
    sql = f"select cast(to_jsonb(seen) - cast(:without as text[]) as text) from reporting.{view} as seen where {where}"
    return sorted(row for (row,) in site.rows(sql, without=list(without), **params))


def on_date(site, as_of, without=()):
    return {view: rows_of(site, view, "as_of = :as_of", without, as_of=as_of) for view in HISTORY_VIEWS}


def everything(site):
    return {view: rows_of(site, view) for view in (*HISTORY_VIEWS, *CURRENT_VIEWS, "member_hcc")}
