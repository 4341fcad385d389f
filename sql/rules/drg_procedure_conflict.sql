-- Reason: DRG and procedures: DRG {drg} is {conflict}
-- Authority: CMS's MS-DRG definitions, and the DRGs of the plan's other stays with these procedures
-- Chance: 0.3
-- One row for each paid stay with a surgical MS-DRG and no operation, or with a medical one and an operation. The
-- plan's stays say what an operation is: a procedure that is hardly ever on a medical stay is one, a procedure that
-- mostly is cannot be one, and any other gets the benefit of the doubt. The rule is off for a DRG, or for a type,
-- where too many stays would fail, as when the files lack procedures. Of a surgical stay, all that is paid above the
-- median medical stay is at stake.
-- Across the plan.
with stay as (
    select
        claim.claim_key, claim.claim_id, claim.member_id, claim.paid_amount, claim.drg, claim.procedures,
        described.description = 'surgical' as is_surgical
    from core.claims(:source, :as_of) as claim
    inner join core.description as described
        on (described.source, described.kind, described.code) = (:source, 'drg type', claim.drg)
    -- An interim bill may come before the operation, or after it.
    where claim.is_admission and claim.paid_amount > 0 and claim.discharged_to is distinct from 'still in hospital'
),

-- Past its approach, the characters of an ICD-10 procedure rarely change its kind.
performed as (
    select stay.claim_key, stay.is_surgical, listed.code, left(listed.code, 8) as stem
    from stay
    cross join lateral string_to_table(stay.procedures, ' ') as listed (code)
    where stay.procedures is not null
),

known as (
    select
        stem,
        count(*) >= 20 and count(*) filter (where not is_surgical) <= greatest(1, count(*) * 0.03) as is_operation,
        count(*) filter (where not is_surgical) <= greatest(2, count(*) * 0.7) as may_be_operation
    from performed
    group by stem
),

operated as (
    select
        performed.claim_key,
        min(split_part(performed.code, ':', 2)) filter (where known.is_operation) as operation
    from performed
    inner join known on performed.stem = known.stem
    where known.may_be_operation
    group by performed.claim_key
),

judged as (
    select
        stay.*, operated.operation,
        case when stay.is_surgical then operated.claim_key is null else operated.operation is not null end as fails
    from stay
    left join operated on stay.claim_key = operated.claim_key
),

by_drg as (
    select drg, is_surgical, count(*) as stays, count(*) filter (where fails) as failed from judged
    group by drg, is_surgical
),

counted as (
    select
        drg,
        sum(failed) over same_type <= sum(stays) over same_type * 0.05 and failed <= greatest(3, stays * 0.25)
            as is_borne_out
    from by_drg
    window same_type as (partition by is_surgical)
),

medical as (
    select cast(percentile_cont(0.5) within group (order by paid_amount) as numeric) as median from stay
    where not is_surgical
)

select
    claim_key, claim_id, member_id, drg,
    case
        when is_surgical then 'surgical, and no procedure is an operation'
        else 'medical, and procedure ' || operation || ' is an operation'
    end as conflict,
    case when is_surgical then round(greatest(paid_amount - median, 0), 2) else 0 end as amount
from judged
inner join counted using (drg) -- noqa: ST07
cross join medical
where fails and is_borne_out;
