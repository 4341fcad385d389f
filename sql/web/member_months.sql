-- One row for each of the last 24 months, with a member's use in it.
select
    cast(every.month as date) as month,
    coalesce(sum(care.paid_amount), 0) as paid_amount,
    coalesce(sum(care.admissions), 0) as admissions,
    coalesce(sum(care.emergency_visits), 0) as emergency_visits
from scores.newest as newest
cross join
    lateral generate_series(
        core.month_of(newest.data_date) - interval '23 months', newest.data_date, interval '1 month'
    ) as every (month)
left join scores.use_of_care as care
    on care.source = :source and care.member_id = :member_id and every.month = care.month
where newest.source = :source
group by every.month
order by every.month;
