-- One row for each live prescription fill.
create or replace view reporting.fill as
select
    source, fill_id, member_id, filled_on, ndc, quantity, days_supply, cost as paid_amount, allowed_amount,
    prescriber_id, pharmacy_id, as_of
from scores.newest_fill;

select scores.describe(
    'reporting.fill', 'One row for each prescription fill, after reversals.',
    'source', 'The family of files that the fill came from.',
    'fill_id', 'The drug event''s id, or its pharmacy claim''s id and line number.',
    'member_id', 'The member, as the source names them. In claims, the person_id.',
    'filled_on', 'The day that it was dispensed.',
    'ndc', 'The National Drug Code, as 11 digits.',
    'quantity', 'The quantity dispensed.',
    'days_supply', 'The days that it is meant to last.',
    'paid_amount', 'What was paid. In cms_synpuf, the drug''s whole cost.',
    'allowed_amount', 'What the payer allowed, where the files say.',
    'prescriber_id', 'The prescriber.',
    'pharmacy_id', 'The pharmacy.',
    'as_of', 'The date of the run.'
);
