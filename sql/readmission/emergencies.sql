-- One row for each version of each claim of these members for care in an emergency department.
select
    member_id,
    from_date as visited_on,
    known_on,
    core.trainable_on(known_on, dated_on, :first_delivery) as trainable_on,
    case when replaced_on <= :as_of then replaced_on end as replaced_on
from core.claim
where
    source = :source and known_on <= :as_of and from_date >= :since
    and coalesce(is_emergency, core.has_emergency_visit(services))
    and member_id = any(:members);
