-- One row for each line of each version of a claim. A carrier claim has up to 13, each with its payment. A facility
-- claim has one for each service, and is paid as a whole, on its first.
insert into core.claim_line (
    source, claim_key, known_on, replaced_on, claim_id, member_id, line_number, service_date, service, clinician_id,
    paid_amount, allowed_amount
)
with listed as (
    select
        claim.claim_key, claim.known_on, claim.replaced_on, claim.claim_id, claim.member_id, claim.from_date,
        carrier.line_clinicians, carrier.line_allowed,
        string_to_array(coalesce(carrier.line_services, replace(claim.services, ' ', ',')), ',', '') as services,
        coalesce(carrier.line_paid, cast(claim.paid_amount as text)) as line_paid
    from core.claim as claim
    left join raw.synpuf_carrier as carrier on (claim.file_id, claim.record) = (carrier.file_id, carrier.record)
    where claim.source = :source
    offset 0 -- noqa: AM09
),

-- The slots after the last line are paid 0.00.
line as (
    select
        *,
        generate_series(
            1, greatest(1, cardinality(services), cardinality(string_to_array(rtrim(line_paid, '0.,'), ',')))
        ) as n
    from listed
)

select
    :source, claim_key, known_on, replaced_on, claim_id, member_id, n, from_date, services[n],
    nullif(split_part(line_clinicians, ',', n), ''),
    coalesce(cast(nullif(split_part(line_paid, ',', n), '') as numeric), 0),
    cast(nullif(split_part(line_allowed, ',', n), '') as numeric)
from line;
