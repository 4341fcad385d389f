-- Notes what the series will hold, and cuts the members who are due into even shards, in order of id. The parts that
-- are scored whole go to the first.
insert into scores.scoring (source, inputs, models, bases, build_number, as_of, data_date, enrolment_date)
select :source, :inputs, :models, :bases, max(build_number), :as_of, :data_date, :enrolment_date from core.news
where source = :source
on conflict (source) do update
    set
        inputs = excluded.inputs, models = excluded.models, bases = excluded.bases,
        build_number = excluded.build_number, draft_id = null,
        as_of = excluded.as_of, data_date = excluded.data_date, enrolment_date = excluded.enrolment_date;

with member as (
    select member_id, array_agg(distinct part) as parts from due_member
    where member_id is not null
    group by member_id
),

wanted as (select cast(ceil(count(*) / cast(:shard_members as numeric)) as integer) as shards from member),

placed as (select *, ntile((select wanted.shards from wanted)) over (order by member_id) - 1 as shard from member)

insert into scores.due (source, shard, part, members)
select :source, placed.shard, part.name, array_agg(placed.member_id order by placed.member_id)
from placed, unnest(placed.parts) as part (name)
group by placed.shard, part.name
union all
select distinct :source, 0, part, cast(null as text[]) from due_member
where member_id is null;

drop table due_member;
