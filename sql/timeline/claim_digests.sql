-- One row for each member with a claim, with a hash of all that a rule may know of them and of their claims. The
-- dates of earlier versions count too, as they put claims in order of arrival.
with claims as (
    select
        member_id,
        bit_xor(hash_record_extended(row(
            claim_key, known_on, dated_on, core.in_force(known_on, replaced_on, :as_of), fingerprint, lines_digest,
            data_source, care_setting, is_denied, is_late_charge, clinician_id, revenue_centers, condition_codes
        ), 0)) as digest
    from core.claim_versions(:source, :as_of)
    where member_id is not null
    group by member_id
)

select claims.member_id, hash_record_extended(row(claims.digest, member.last_alive_on), 0) as digest
from claims
left join core.members(:source, :as_of) as member on claims.member_id = member.member_id;
