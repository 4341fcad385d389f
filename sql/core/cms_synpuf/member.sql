-- One statement for each summary row, from all the member's summaries delivered by then. A member is enrolled
-- from their first summary year until death. Deaths are dated the first of their month.
with summary as (
    select
        file.file_id,
        file.delivered_on,
        file.precedence,
        summary.member_id,
        first_value(summary.sex) over earliest as sex,
        first_value(summary.race) over earliest as race,
        first_value(summary.birth_date) over earliest as birth_date,
        make_date(min(summary.year) over so_far, 1, 1) as enrolled_on,
        min(summary.death_date) over so_far as death_date,
        cast(date_trunc('month', min(summary.death_date) over so_far) + interval '1 month - 1 day' as date)
            as last_alive_on
    from raw.synpuf_beneficiary as summary
    inner join build_file as file on summary.file_id = file.file_id
    window
        so_far as (partition by summary.member_id order by file.known_on),
        earliest as (partition by summary.member_id order by file.known_on, summary.year, file.precedence)
)

select
    file_id,
    delivered_on,
    precedence,
    date '0001-01-01' as dated_on,
    member_id,
    case sex when 1 then 'male' else 'female' end as sex,
    case race when 1 then 'white' when 2 then 'black' when 3 then 'other' when 5 then 'hispanic' end as race,
    birth_date,
    death_date,
    last_alive_on,
    datemultirange(daterange(least(enrolled_on, last_alive_on), last_alive_on, '[]')) as enrolment
from summary;
