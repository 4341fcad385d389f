-- Reason: Duplicate: the same member, provider, date and codes as claim {related_claim_id}
-- Authority: The plan's own claims
-- One row for each paid claim that is like an earlier one of the same payer, member, provider, clinician, date, codes
-- and modifiers. Revenue codes count where there is no DRG or service; with no code at all, the amount must match.
-- Late charges and the interim bills of one stay are no duplicates, nor is a distinct visit or a change to a claim, by
-- condition code G0 or D9, nor a claim with a modifier for a repeated service.
with claim as not materialized (
    select
        *,
        hashtextextended(member_id, hashtextextended(coalesce(provider_id, ''), from_date - date '0001-01-01')) as visit
    from checked_claim
    where
        from_date is not null and paid_amount > 0 and not is_late_charge
        and coalesce(condition_codes, '') !~ 'G0|D9' and coalesce(modifiers, '') !~ '\m(76|77|91)\M'
),

-- Few claims share a visit, so only those few have their codes put in order.
shared_visit as (
    select visit from claim
    group by visit
    having count(*) > 1
),

candidate as (
    select
        claim_key, claim_id, member_id, data_source, provider_id, from_date, claim_type, drg, principal_diagnosis,
        paid_amount, clinician_id, arrival,
        case when discharged_to = 'still in hospital' then to_date end as interim_until,
        case when coalesce(drg, diagnoses, principal_diagnosis, procedures, services) is null then paid_amount end
            as uncoded_amount,
        array(
            select code
            from
                string_to_table(concat_ws(
                    ' ',
                    diagnoses,
                    procedures,
                    modifiers,
                    coalesce(services, case when drg is null then revenue_centers end)
                ), ' ') as code
            order by code
        ) as codes
    from claim
    inner join shared_visit on claim.visit = shared_visit.visit
),

twin as (
    select
        claim_key,
        claim_id,
        member_id,
        paid_amount,
        first_value(claim_id) over alike as original_id
    from candidate
    window alike as (
        partition by
            member_id,
            data_source,
            provider_id,
            clinician_id,
            from_date,
            claim_type,
            drg,
            principal_diagnosis,
            codes, interim_until, uncoded_amount
        order by arrival, claim_id
    )
)

select claim_key, claim_id, member_id, original_id as related_claim_id, paid_amount as amount from twin
where claim_id != original_id;
