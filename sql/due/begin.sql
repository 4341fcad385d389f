-- Gathers who is due, starting with those whom an unfinished scoring left.
create temporary table due_member (part text, member_id text collate "C") on commit drop;

with left_over as (
    delete from scores.due
    where source = :source
    returning part, members
)

insert into due_member
select left_over.part, member.id from left_over
left join lateral unnest(left_over.members) as member (id) on true
where left_over.part = any(:parts);
