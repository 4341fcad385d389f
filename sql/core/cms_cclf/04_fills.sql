-- Part D records are not debits and credits: under one natural key, the most recent stands alone. They are staged as
-- versions of one claim, under the id of the first. One that is older than a version already known is left out.
create temporary table cclf_fill_version on commit drop as
with fill as (
    select
        file_id, record, known_on, claim_id, member_id, natural_key, adjustment,
        coalesce(paid_date, from_date) as effective_on,
        dense_rank() over (partition by member_id, natural_key order by paid_date nulls first, adjustment, claim_id)
            as nth
    from cclf_line
    where
        claim_type = 'pharmacy'
        and (member_id, natural_key) in (
            select related.member_id, related.natural_key from cclf_line as related
            where related.claim_type = 'pharmacy'
            group by related.member_id, related.natural_key
            having min(related.claim_id) < max(related.claim_id) or bool_or(related.adjustment = 1)
        )
)

select
    file_id, record,
    first_value(claim_id) over event as claim_id,
    case when adjustment = 1 then '8' when nth != first_value(nth) over event then '7' end as frequency,
    nth <= max(nth) over (event rows between unbounded preceding and 1 preceding)
    or nth < max(nth) over (partition by member_id, natural_key, known_on, effective_on) as is_superseded
from fill
window event as (partition by member_id, natural_key order by known_on, nth, file_id, record);
analyze cclf_fill_version;

delete from cclf_line as line
using cclf_fill_version as version
where (line.file_id, line.record) = (version.file_id, version.record) and version.is_superseded;

update cclf_line as line set claim_id = version.claim_id, frequency = version.frequency
from cclf_fill_version as version
where (line.file_id, line.record) = (version.file_id, version.record);
