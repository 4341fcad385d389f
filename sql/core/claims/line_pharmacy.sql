-- One row for each line of a plan's pharmacy claims.
select
    file_id, record, data_source, claim_id, member_id, line_number, original_claim_id, paid_date, paid_amount,
    allowed_amount, days_supply,
    right(frequency, 1) as frequency,
    claim_status = 'denied' as is_denied,
    'pharmacy' as claim_type,
    filled_on as from_date,
    filled_on as to_date,
    filled_on as line_date,
    quantity as units,
    ndc as service,
    pharmacy_npi as billing_npi,
    prescriber_npi as rendering_npi
from raw.pharmacy_claim;
