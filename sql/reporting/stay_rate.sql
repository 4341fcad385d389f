-- One row for each month of discharge all of whose windows have closed. Until then only the stays that came back
-- have a label, and so do those of members who leave; counting either would raise the rate.
create or replace view reporting.monthly_readmission as
select
    stay.source,
    cast(date_trunc('month', stay.discharged_at) as date) as month,
    count(*) filter (where stay.counts_in_rate) as discharges,
    count(*) filter (where stay.counts_in_rate and stay.readmitted) as readmissions,
    avg(cast(cast(stay.readmitted as integer) as float)) filter (where stay.counts_in_rate) as rate
from reporting.stay as stay
where stay.source in (select dated.source from scores.current as dated where dated.data_date is not null)
group by stay.source, cast(date_trunc('month', stay.discharged_at) as date)
having bool_and(stay.is_closed) and bool_or(stay.counts_in_rate);

select scores.describe(
    'reporting.monthly_readmission',
    'One row for each month of discharge whose 30-day windows have all closed. Sources with no calendar have none.',
    'source', 'The family of files.',
    'month', 'The first day of the month of discharge.',
    'discharges', 'The month''s rows of reporting.stay that have counts_in_rate.',
    'readmissions', 'Those followed by an unplanned return within 30 days.',
    'rate', 'Readmissions over discharges.'
);
