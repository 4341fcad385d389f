-- One row for each version of each prescription fill of the listed members, from a date on.
select
    cast(listed.place - 1 as integer) as member,
    versions.valid_from,
    versions.valid_to,
    versions.filled_on as served_on,
    cast(coalesce(versions.cost, 0) * 100 as bigint) as cents
from :versions
inner join json_array_elements_text(:members) with ordinality as listed (member_id, place)
    on versions.member_id = listed.member_id
where versions.filled_on >= :since;
