-- Notes what core was built from, and the last day on which anything in it starts, ends or becomes known.
insert into core.build (source, recipe, file_ids, settled_on)
select
    :source,
    :recipe,
    cast(:file_ids as integer[]) as file_ids,
    max(last_day) as settled_on
from (
    select max(greatest(known_on, replaced_on, to_date)) as last_day from core.claim
    where source = :source
    union all
    select max(greatest(known_on, replaced_on, last_alive_on, upper(span), lower(span)))
    from core.member left join lateral unnest(enrolment) as span on true
    where source = :source
    union all
    select max(greatest(known_on, replaced_on, dated_on)) from core.member_year
    where source = :source
    union all
    select max(greatest(known_on, replaced_on)) from core.drug_fill
    where source = :source
) as days
on conflict (source) do update
    set recipe = excluded.recipe, file_ids = excluded.file_ids, settled_on = excluded.settled_on;
