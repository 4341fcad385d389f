-- One row for each member of Target.csv, in its order, with the days published for a date: a prize entry.
with target as (
    select distinct on (member_id) * from raw.hhp_target
    where file_id = any(cast(:file_ids as integer[]))
    order by member_id asc, array_position(cast(:file_ids as integer[]), file_id) desc, record desc
)

select
    risk.member_id as "MemberID",
    target.claims_truncated as "ClaimsTruncated",
    risk.score as "DaysInHospital"
from reporting.member_risk_history as risk
left join target on risk.member_id = target.member_id
where (risk.source, risk.scorer, risk.as_of) = ('hhp', 'hospital_days', :as_of)
order by target.file_id, target.record, risk.member_id;
