-- One row for each of the last 60 months of service. A month is complete once its run-out has passed.
insert into scores.volume (source, month, claims, is_complete)
with day as (
    select to_date, count(*) as claims from core.claims(:source, :as_of)
    where
        to_date <= :data_date
        and to_date >= (select cast(date_trunc('month', :data_date) - interval '59 months' as date))
    group by to_date
),

counted as (
    select cast(date_trunc('month', to_date) as date) as month, sum(claims) as claims
    from day
    group by cast(date_trunc('month', to_date) as date)
)

select
    :source,
    every.month,
    coalesce(counted.claims, 0),
    cast(every.month + interval '1 month - 1 day' as date) + :run_out_days <= :data_date
from generate_series((select min(oldest.month) from counted as oldest), :data_date, interval '1 month') as every (month)
left join counted on every.month = counted.month;
