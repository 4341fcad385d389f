-- Makes the members of a query due for some parts.
insert into due_member
with due as materialized (select listed.member_id from (:members) as listed)

select part.name, due.member_id from unnest(cast(:parts as text[])) as part (name), due;
