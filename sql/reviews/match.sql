-- One row for each entry and each subject that has its id, or one with no source. A claim must be live;
-- the others may have left their worklist since it was exported.
with named as (
    select distinct member_id from core.claim
    where claim_id = any(:claims)
),

shown as not materialized (
    select edition.source, claim.*
    from scores.current as edition
    inner join scores.claim as claim
        on edition.series_id = claim.series_id and scores.is_in(edition.edition_id, claim.added_in, claim.removed_in)
    where claim.claim_id = any(:claims)
),

-- Scores have an index by member, and none by claim. But core can be ahead of the lists, and name another member.
by_member as (
    select * from shown
    where member_id in (select named.member_id from named)
),

unfound as (
    select unnest(cast(:claims as text[])) as claim_id
    except
    select claim_id from by_member
),

known as (
    select
        source, 'claim' as subject, claim_id as subject_id, claim_version, is_flagged as was_flagged, reasons,
        member_id, claim_key, paid_amount, excess_amount
    from (
        select * from by_member
        union all
        select * from shown
        where exists (select 1 from unfound) and claim_id in (select unfound.claim_id from unfound)
    ) as claim
    union all
    select distinct
        series.source, listed.subject, listed.subject_id, 0, false, null, listed.member_id, cast(null as bigint),
        cast(null as numeric), cast(null as numeric)
    from (
        select series_id, 'provider' as subject, provider_id as subject_id, null as member_id from scores.provider
        where provider_id = any(:providers)
        union all
        select series_id, 'member', member_id, null from scores.member
        where member_id = any(:members)
        union all
        select series_id, 'member', member_id, null from scores.readmission
        where member_id = any(:members)
        union all
        select series_id, 'stay', stay_id, member_id from scores.readmission
        where stay_id = any(:stays)
    ) as listed
    inner join scores.series as series on listed.series_id = series.series_id
),

-- Exported rows that say what has been recorded since their export, or what they showed less its note.
told_before as (
    select distinct entry.number
    from entry
    inner join scores.review as review
        on (entry.subject, entry.subject_id, entry.decision) = (review.subject, review.subject_id, review.decision)
    where
        review.source = coalesce(entry.source, review.source) and review.scorer in ('', entry.scorer)
        and (entry.subject != 'claim' or to_hex(review.claim_version) = split_part(entry.review_key, '-', 2))
        and coalesce(entry.note = review.note, entry.note is null)
        and coalesce(entry.amount = review.amount, entry.amount is null)
        and (
            review.review_id > cast(substring(entry.review_key from '-([0-9]{1,9})$') as integer)
            or starts_with(
                entry.review_key,
                scores.review_key(review.subject_id, review.claim_version, review.decision, review.note) || '-'
            )
        )
)

select
    entry.number,
    known.source,
    known.claim_version,
    known.was_flagged,
    known.reasons,
    known.member_id,
    known.claim_key,
    known.paid_amount,
    known.excess_amount,
    coalesce(entry.amount != held.amount, entry.amount is not null) as has_new_amount,
    held.review_id > cast(substring(entry.review_key from '-([0-9]{1,9})$') as integer) as is_held_later,
    held.decision as held_decision,
    held.decided_by as held_by,
    held.decided_at as held_since,
    held.origin as held_origin,
    scores.review_key(entry.subject_id, held.claim_version, held.decision, held.note) as held_key,
    (
        select shown.decided_by from scores.review as shown
        where
            (shown.source, shown.subject, shown.subject_id) = (known.source, known.subject, known.subject_id)
            and shown.scorer in ('', entry.scorer)
            and shown.review_id <= cast(substring(entry.review_key from '-([0-9]{1,9})$') as integer)
        order by shown.review_id desc
        limit 1
    ) as exported_by,
    told_before.number is not null as is_told_before,
    scores.review_key(entry.subject_id, coalesce(known.claim_version, 0), entry.decision, entry.note) as review_key
from entry
left join told_before on entry.number = told_before.number
left join known
    on
        (entry.subject, entry.subject_id) = (known.subject, known.subject_id)
        and known.source = coalesce(entry.source, known.source)
left join lateral (
    select * from scores.review as review
    where
        (review.source, review.subject, review.subject_id, review.claim_version) -- noqa: RF03
        = (known.source, known.subject, known.subject_id, known.claim_version)
        and review.member_id in ('', known.member_id) and review.scorer in ('', entry.scorer)
        and not review.is_superseded
    order by review.review_id desc
    limit 1
) as held on held.decision != 'reopened'
order by entry.number, known.source, known.member_id;
