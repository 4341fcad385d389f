-- One row for each delivery with a file that was written over, and each measure: what the file held, and how much of
-- that is left.
with live as (
    select claim_key, sum(paid_amount) as paid_amount from core.claim_or_fill
    where source = :source and replaced_on is null and exists (select 1 from overwritten)
    group by claim_key
),

held as (
    select delivered_on, kind, claim_key, sum(paid_amount) as paid_amount from overwritten_claim
    group by delivered_on, kind, claim_key
),

claim as (
    select
        held.delivered_on, held.kind, count(*) as claims, count(live.claim_key) as claims_left,
        sum(held.paid_amount) as paid, coalesce(sum(live.paid_amount), 0) as paid_left,
        count(*) filter (where coalesce(live.paid_amount, 0) != held.paid_amount) as repriced
    from held
    left join live on held.claim_key = live.claim_key
    group by held.delivered_on, held.kind
),

member as (
    select
        held.delivered_on,
        core.months(held.enrolment, null, current_date) as months,
        core.months(held.enrolment * live.enrolment, null, current_date) as months_left
    from overwritten_member as held
    left join
        core.member as live
        on (live.source, live.member_id) = (:source, held.member_id) and live.replaced_on is null
)

select delivered_on, kind as measure, claims as before, claims_left as after, claims - claims_left as affected
from claim
union all
select delivered_on, 'dollars of ' || kind, paid, paid_left, repriced from claim
union all
select delivered_on, 'member-months', sum(months), sum(months_left), count(*) filter (where months_left < months)
from member
group by delivered_on;
