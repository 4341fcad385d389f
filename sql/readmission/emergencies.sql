-- One row for each version of each claim of these members for care in an emergency department.
select
    member_id,
    from_date as visited_on,
    valid_from,
    valid_to
from :versions
where
    from_date >= :since and member_id = any(:members) and not is_denied and not is_late_charge
    and coalesce(is_emergency, core.has_emergency_visit(services));
