-- Notes what the guard needs from before a build.
-- One row for each delivery with a file that core does not hold, unless it was accepted as it now stands.
create temporary table guarded on commit drop as
with file as (
    select *, file_id = any(cast(:built as integer[])) as is_built from ledger.file
    where file_id = any(cast(:built as integer[])) or file_id = any(cast(:file_ids as integer[]))
),

delivery as (
    select
        delivered_on,
        coalesce(array_agg(content) filter (where is_built), '{}') as held,
        array_agg(content) filter (where file_id = any(cast(:file_ids as integer[]))) as contents
    from file
    group by delivered_on
)

select delivered_on, coalesce(delivered_on, date '0001-01-01') as known_on, contents from delivery
where
    not contents <@ held
    and not exists (
        select 1 from ledger.acceptance as acceptance
        where
            acceptance.source = :source and acceptance.delivered_on is not distinct from delivery.delivered_on
            and acceptance.contents @> delivery.contents and acceptance.covers_guard
    );
analyze guarded;

-- One row for each file that core holds and that other content has taken the place of, and then what it held.
create temporary table overwritten on commit drop as
select file.file_id, file.delivered_on
from ledger.file as file
inner join guarded on file.delivered_on is not distinct from guarded.delivered_on
where
    file.file_id = any(cast(:built as integer[])) and file.status = 'superseded'
    and file.content != all(guarded.contents)
    and not exists (
        select 1 from ledger.file as newer
        where (newer.source, newer.path, newer.part, newer.status) = (file.source, file.path, file.part, 'ignored')
    );

create temporary table overwritten_claim on commit drop as
select overwritten.delivered_on, claim.kind, claim.claim_key, claim.paid_amount
from core.claim_or_fill as claim
inner join overwritten on claim.file_id = overwritten.file_id
where claim.source = :source and claim.replaced_on is null;

create temporary table overwritten_member on commit drop as
select (select max(overwritten.delivered_on) from overwritten) as delivered_on, member_id, enrolment from core.member
where source = :source and replaced_on is null and exists (select 1 from overwritten);
analyze overwritten_claim, overwritten_member;
