-- One statement for each member and delivery, holding all the spans of that delivery. Death ends enrolment.
select
    max(file.file_id) as file_id,
    file.delivered_on,
    max(file.precedence) as precedence,
    date '0001-01-01' as dated_on,
    span.member_id,
    max(span.plan_member_id) as plan_member_id,
    case lower(left(max(span.sex), 1)) when 'f' then 'female' when 'm' then 'male' end as sex,
    lower(max(span.race)) as race,
    max(span.birth_date) as birth_date,
    min(span.death_date) as death_date,
    min(span.death_date) as last_alive_on,
    range_agg(
        case
            when span.to_date < span.from_date then 'empty'
            else daterange(span.from_date, case when span.to_date < date '2100-01-01' then span.to_date end, '[]')
        end
    ) * datemultirange(daterange(null, min(span.death_date), '[]')) as enrolment
from raw.eligibility as span
inner join ledger.live_file as file on span.file_id = file.file_id
group by span.member_id, file.delivered_on;
