-- Reason: Duplicate line: line {line_number} repeats service {service} of the same day on claim {related_claim_id}
-- Authority: The plan's own claims
-- Unless: duplicate
-- Not for: cms_synpuf, which has no modifiers
-- One row for each paid line that is like an earlier one, on its own claim or another: the same payer, member,
-- provider, clinician, date, service, modifiers, revenue code and units. A modifier for a repeated or distinct service
-- excuses it.
with line as not materialized (
    select *, hashtextextended(member_id || service, service_date - date '0001-01-01') as service_day
    from core.claim_lines(:source, :as_of)
    where
        member_id is not null and service is not null and service_date is not null
        and paid_amount > 0 and not is_late_charge and not is_denied
),

-- Few lines share a member, a day and a service, so only those few are put in order.
repeated as (
    select service_day from line
    group by service_day
    having count(*) > 1
),

twin as (
    select
        line.claim_key, line.claim_id, line.member_id, line.line_number, line.service, line.paid_amount,
        first_value(line.claim_id) over alike as related_claim_id,
        row_number() over alike as place
    from line
    inner join repeated on line.service_day = repeated.service_day
    inner join core.claim_arrivals(:source, :as_of) as came on line.claim_key = came.claim_key
    where coalesce(line.modifiers, '') !~ '\m(59|76|77|91|X[EPSU])\M'
    window alike as (
        partition by
            line.service_day, line.member_id, line.service, line.data_source, line.provider_id, line.clinician_id,
            line.claim_type, line.revenue_center, coalesce(line.units, 1),
            array(select code from string_to_table(line.modifiers, ' ') as code order by code)
        order by came.arrival asc, line.claim_id asc, line.line_number asc, line.paid_amount desc
    )
)

select claim_key, claim_id, member_id, line_number, service, related_claim_id, paid_amount as amount from twin
where place > 1;
