-- One row for each year but the first: the people that it adds to the year before, and the living that it lacks.
with person as (
    select member_id, array_agg(year) as years, min(year) filter (where death_date is not null) as died_in
    from :raw
    where file_id = any(:file_ids)
    group by member_id
),

pair as (
    select year, lag(year) over (order by year) as year_before
    from (select distinct unnest(years) as year from person) as listed
)

select
    pair.year,
    pair.year_before,
    count(*) filter (where pair.year = any(person.years)) as members,
    count(*) filter (where pair.year_before = any(person.years)) as members_before,
    count(*) filter (where pair.year = any(person.years) and pair.year_before != all(person.years)) as added,
    count(*) filter (
        where
        pair.year_before = any(person.years) and pair.year != all(person.years)
        and coalesce(person.died_in >= pair.year, true) and pair.year = pair.year_before + 1
    ) as lost
from pair
cross join person
where pair.year_before is not null
group by pair.year, pair.year_before
order by pair.year;
