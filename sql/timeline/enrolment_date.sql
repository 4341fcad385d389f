-- One row: the day whose enrolment decides who is on the lists. It is the last day that the files speak of on which
-- a tenth of the peak membership is enrolled, and at most 62 days before the data date.
with member as (
    select known_on, enrolment from core.member
    where source = :source and known_on <= :as_of and (replaced_on is null or replaced_on > :as_of)
),

change as (
    select bound.day, sum(bound.members) as members
    from member
    cross join lateral unnest(member.enrolment) as span
    cross join lateral (values (coalesce(lower(span), date '0001-01-01'), 1), (upper(span), -1)) as bound (day, members)
    where bound.day is not null
    group by bound.day
),

horizon as (
    select least(
        :as_of,
        greatest(:data_date, (select max(member.known_on) from member), (select max(change.day) from change))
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
