-- One row for each member: a hash of all the versions of their claims, fills and summaries, and the day of the newest
-- version of those or of the member. A version that is ended, as by a void, is a change too.
with version as (
    select member_id, fingerprint, valid_from, valid_to from :claim
    union all
    select member_id, fingerprint, valid_from, valid_to from :drug_fill
    union all
    select member_id, fingerprint, valid_from, valid_to from :member_year
    union all
    select member_id, null, valid_from, valid_to from :member
)

select
    member_id,
    coalesce(bit_xor(hashint8extended(
        fingerprint,
        cast(valid_from - date '0001-01-01' as bigint) * 1000000 + coalesce(valid_to - date '0001-01-01', 0)
    )), 0) as content,
    max(coalesce(valid_to, valid_from)) as changed_on
from version
where member_id is not null
group by member_id;
