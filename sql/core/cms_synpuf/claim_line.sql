-- One row for each line of each version of a claim. A carrier claim has up to 13, each with its payment. A facility
-- claim has one for each service, and is paid as a whole, on its first.
insert into core.claim_line (
    source, claim_key, known_on, replaced_on, claim_id, line_number, service_date, service, clinician_id, paid_amount,
    allowed_amount
)
select
    claim.source, claim.claim_key, claim.known_on, claim.replaced_on, claim.claim_id, line.number, claim.from_date,
    line.service, line.clinician_id, coalesce(cast(line.paid as numeric), 0), cast(line.allowed as numeric)
from core.claim as claim
left join raw.synpuf_carrier as carrier on (claim.file_id, claim.record) = (carrier.file_id, carrier.record)
cross join
    lateral unnest(
        string_to_array(coalesce(carrier.line_services, replace(claim.services, ' ', ',')), ',', ''),
        string_to_array(carrier.line_clinicians, ',', ''),
        string_to_array(coalesce(carrier.line_paid, cast(claim.paid_amount as text)), ',', ''),
        string_to_array(carrier.line_allowed, ',', '')
    ) with ordinality as line (service, clinician_id, paid, allowed, number)
where claim.source = :source and (line.number = 1 or line.service is not null or cast(line.paid as numeric) != 0);
