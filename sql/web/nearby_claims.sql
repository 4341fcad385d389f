-- One row for each other claim of the member that a rule names, or that lies within 14 days of this one.
select other.*, coalesce(other.claim_id = any(cast(:related as text[])), false) as is_related
from reporting.claim as own
inner join reporting.claim as other on own.claim_key != other.claim_key
where
    (own.source, own.member_id, own.claim_key) = (:source, :member_id, :claim_key)
    and (other.source, other.member_id) = (:source, :member_id)
    and (
        other.claim_id = any(cast(:related as text[]))
        or (other.service_date <= own.service_end_date + 14 and other.service_end_date >= own.service_date - 14)
    )
order by is_related desc, abs(other.service_date - own.service_date) asc, other.claim_id asc
limit 12;
