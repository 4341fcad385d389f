-- One row: the day whose enrolment decides who is on the lists. It is the last day that the files speak of on which
-- a tenth of the peak membership is enrolled, and at most 62 days before the data date.
with change as (
    select day, sum(members) as members
    from (
        select day, total as members from core.daily_counts(:source, :as_of, 'spans begun')
        union all
        select day, -total from core.daily_counts(:source, :as_of, 'spans ended')
    ) as bound
    group by day
),

horizon as (
    select least(
        :as_of,
        greatest(
            :data_date,
            (select max(known.day) from core.daily_counts(:source, :as_of, 'members known') as known),
            (select max(change.day) from change)
        )
    ) as day
),

period as (
    select
        lead(change.day - 1, 1, horizon.day) over (order by change.day) as last_day,
        sum(change.members) over (order by change.day) as members
    from change
    inner join horizon on change.day <= horizon.day
)

select greatest(coalesce(max(last_day), :data_date), cast(:data_date as date) - 62)
from period
where members >= (select max(peak.members) / 10.0 from period as peak);
