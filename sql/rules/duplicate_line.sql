-- Reason: Duplicate line: line {line_number} repeats service {service} of the same day on claim {related_claim_id}
-- Authority: The plan's own claims
-- Unless: duplicate
-- Not for: cms_synpuf, which has no modifiers
-- One row for each paid line that is like an earlier one of its visit, on its own claim or another: the same service,
-- modifiers, revenue code and units. A modifier for a repeated or distinct service excuses it, as does condition G0
-- or D9.
with line as not materialized (
    select *, hashtextextended(service, visit) as billed from checked_line
    where service is not null and paid_amount > 0 and not is_late_charge
),

-- Few lines share a visit and a service, so only those few are put in order.
repeated as (
    select billed from line
    group by billed
    having count(*) > 1
),

twin as (
    select
        claim_key, claim_id, member_id, line_number, service, paid_amount,
        first_value(claim_id) over alike as related_claim_id,
        row_number() over alike as place
    from line
    where
        billed in (select repeated.billed from repeated)
        and coalesce(modifiers, '') !~ '\m(59|76|77|91|X[EPSU])\M' and coalesce(condition_codes, '') !~ 'G0|D9'
        and (:source, care_setting) != ('cms_cclf', 'equipment') -- its file has no modifiers
    window alike as (
        partition by
            billed, member_id, revenue_center, coalesce(units, 1),
            array(select code from string_to_table(modifiers, ' ') as code order by code)
        order by arrival asc, claim_id asc, line_number asc, paid_amount desc
    )
)

select claim_key, claim_id, member_id, line_number, service, related_claim_id, paid_amount as amount from twin
where place > 1;
