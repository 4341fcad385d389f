-- One statement for each member and delivery, holding all the spans of that delivery. Of a span in two files the
-- later path counts, and the newest span says who the member is. Death ends enrolment.
with span as (
    select
        span.*,
        file.delivered_on,
        file.precedence,
        max(file.precedence) over (partition by span.member_id, file.delivered_on, span.from_date) as last_path
    from :spans as span
    inner join ledger.live_file as file on span.file_id = file.file_id
    order by
        span.member_id asc, file.delivered_on asc, span.from_date desc, file.precedence desc, span.record desc
)

select
    max(file_id) as file_id,
    delivered_on,
    max(precedence) as precedence,
    date '0001-01-01' as dated_on,
    member_id,
    (array_remove(array_agg(plan_member_id), null))[1] as plan_member_id,
    (array_remove(array_agg(nullif(sex, 'unknown')), null))[1] as sex,
    lower((array_remove(array_agg(race), null))[1]) as race,
    (array_remove(array_agg(birth_date), null))[1] as birth_date,
    min(death_date) as death_date,
    min(death_date) as last_alive_on,
    range_agg(case when to_date < from_date then 'empty' else daterange(from_date, to_date, '[]') end)
    * datemultirange(daterange(null, min(death_date), '[]')) as enrolment
from span
where precedence = last_path
group by member_id, delivered_on;
