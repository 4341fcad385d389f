-- One row for each known version of each prescription fill of the listed members, from a date on.
select
    cast(listed.place - 1 as integer) as member,
    core.trainable_on(fill.known_on, fill.dated_on, :first_delivery) as trainable_on,
    case when fill.replaced_on <= :as_of then fill.replaced_on end as replaced_on,
    fill.filled_on as served_on,
    cast(coalesce(fill.cost, 0) * 100 as bigint) as cents
from core.drug_fill as fill
inner join json_array_elements_text(:members) with ordinality as listed (member_id, place)
    on fill.member_id = listed.member_id
where
    fill.source = :source and fill.known_on <= :as_of and fill.filled_on >= :since
    and coalesce(fill.replaced_on != :first_delivery, true);
