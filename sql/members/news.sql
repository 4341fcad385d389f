-- One row for each member with a known claim, fill or summary: a hash of all their versions with their
-- dates, and the day of the newest. A version that is ended, as by a void, is news too.
with version as (
    select member_id, fingerprint, known_on, dated_on, replaced_on from core.claim
    where source = :source and known_on <= :as_of
    union all
    select member_id, fingerprint, known_on, dated_on, replaced_on from core.drug_fill
    where source = :source and known_on <= :as_of
    union all
    select member_id, fingerprint, known_on, dated_on, replaced_on from core.member_year
    where source = :source and known_on <= :as_of
)

select
    member_id,
    bit_xor(hashint8extended(
        fingerprint,
        cast(core.trainable_on(known_on, dated_on, :first_delivery) - date '0001-01-01' as bigint) * 1000000
        + case when replaced_on <= :as_of then replaced_on - date '0001-01-01' else 0 end
    )) as versions,
    max(case when replaced_on <= :as_of then replaced_on else known_on end) as newest_on
from version
where member_id is not null
group by member_id;
