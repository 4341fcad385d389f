-- One row for each Part D event. Its amount is the drug's whole cost, whoever paid it.
select
    file_id, record, claim_id, member_id, paid_date, days_supply,
    1 as line_number,
    case when core.is_withdrawn(final_action, change) or deletion = 'D' then '8' end as frequency,
    'pharmacy' as claim_type,
    filled_on as from_date,
    filled_on as to_date,
    filled_on as line_date,
    cost as paid_amount,
    quantity as units,
    ndc as service,
    pharmacy_id as billing_npi,
    prescriber_id as rendering_npi
from raw.rif_fill;
