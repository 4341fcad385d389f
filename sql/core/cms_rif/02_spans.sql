-- One row for each run of months in which a member had Part A or B and was in no managed-care plan; code 4 is a
-- demonstration that pays fee for service. An empty span opens each year, so that a file speaks for all its months.
-- A roster replaces all that follows its first day, so a delivery that restates a year repeats the years after it.
create temporary table rif_span on commit drop as
with member_year as (
    select
        member.*, file.known_on, file.precedence,
        cardinality(regexp_split_to_array(rtrim(member.entitlement, ',0'), ',')) as last_entitled
    from raw.rif_member as member
    inner join build_file as file on member.file_id = file.file_id
),

delivered as (
    select member_id, known_on, min(year) as first_year, max(file_id) as file_id from member_year
    group by member_id, known_on
),

stated as (
    select distinct on (delivered.member_id, delivered.known_on, member.year)
        delivered.file_id, member.record, member.member_id, member.birth_date, member.sex, member.race,
        member.year, member.entitlement, member.managed_care,
        case when member.known_on = delivered.known_on then member.death_date end as death_date,
        make_date(member.year, 1, 1) as new_year,
        core.medicare_dual_status(split_part(member.dual_status, ',', member.last_entitled)) as dual_status
    from delivered
    inner join member_year as member
        on
            delivered.member_id = member.member_id
            and delivered.known_on >= member.known_on and delivered.first_year <= member.year
    order by
        delivered.member_id asc, delivered.known_on asc, member.year asc, member.precedence desc, member.record desc
)

select
    stated.file_id, stated.record, stated.member_id, stated.birth_date, stated.death_date, stated.dual_status,
    coalesce(lower(span.days), stated.new_year) as from_date,
    coalesce(upper(span.days), stated.new_year) - 1 as to_date,
    core.medicare_sex(stated.sex) as sex,
    core.medicare_race(stated.race) as race
from stated
cross join
    lateral unnest(array(
        select unnest(range_agg(daterange(every.month, core.month_end(every.month), '[]')))
        from generate_series(1, 12) as nth
        cross join lateral make_date(stated.year, nth, 1) as every (month)
        where
            split_part(stated.entitlement, ',', nth) not in ('', '0')
            and coalesce(split_part(stated.managed_care, ',', nth), '') in ('', '0', '4')
    ) || cast('empty' as daterange)) as span (days);
analyze rif_span;
