-- The rows of the members of some shards, out of so many. Staged once, as each rule reads them.
create temporary table line_to_build on commit drop as
select * from delivered_line
where
    cardinality(cast(:wanted as integer[])) > 0
    and case
        when member_id is null or member_id = any(cast(:linked as text[])) then 0
        else mod(hashtext(member_id) & 2147483647, :shards)
    end = any(cast(:wanted as integer[]));
analyze line_to_build;
