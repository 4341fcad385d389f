-- Notes the days on which the versions that a build added or took away begin and end. A date of service, the start or
-- end of enrolment, or a death that is known beforehand is news again on its own day.
with version as (
    select
        member_id, known_on, replaced_on, max(least(dated_on, known_on)) as dated_on,
        greatest(from_date, known_on) as from_date, greatest(to_date, known_on) as to_date
    from claim_change
    group by member_id, known_on, replaced_on, greatest(from_date, known_on), greatest(to_date, known_on)
    union all
    select
        member_id, known_on, replaced_on, lower(span), greatest(lower(span), known_on), greatest(upper(span), known_on)
    from member_change
    left join lateral unnest(enrolment) as span on true
    union all
    select member_id, known_on, replaced_on, null, null, greatest(death_date, known_on) from member_change
    where death_date is not null
    union all
    select member_id, known_on, replaced_on, dated_on, null, null from core.member_year
    where source = :source
),

member as (
    select
        member_id, coalesce(max(dated_on), '0001-01-01') as last_dated_on,
        range_agg(distinct daterange(day, day, '[]')) as days
    from version
    cross join lateral unnest(array[known_on, replaced_on, from_date, to_date]) as day
    where day is not null and member_id is not null
    group by member_id
),

noted as (
    insert into core.news as news (source, member_id, build_number, last_dated_on, days)
    select :source, member_id, (select nextval('core.build_number')), last_dated_on, days from member
    on conflict (source, member_id) do update
        set
            build_number = excluded.build_number,
            last_dated_on = greatest(news.last_dated_on, excluded.last_dated_on),
            days = news.days + excluded.days
)

update core.build
set news_days = news_days + (select coalesce(range_agg(span), '{}') from member, unnest(days) as span)
where source = :source;
