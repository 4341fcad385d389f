-- Records one decision, unless it is already the one in force and is not made anew on a later day. The insert waits
-- for the update that it counts. One on a whole member replaces those on their single risks.
with standing as (
    select * from scores.review
    where
        (source, subject, subject_id, claim_version, member_id)
        = (:source, :subject, :subject_id, :claim_version, :member_id)
        and not is_superseded and (:scorer = '' or scorer in ('', :scorer))
),

subject as (
    select * from standing
    order by review_id desc
    limit 1
),

news as (
    select 1
    where
        coalesce((select subject.decision from subject), 'reopened') != :decision
        or (:scorer = '' and (select subject.scorer from subject) != '')
        or (:note is not null and :note is distinct from (select subject.note from subject))
        or (:amount is not null and :amount is distinct from (select subject.amount from subject))
        or (:anew and (select subject.decided_at from subject) < current_date)
),

superseded as (
    update scores.review set is_superseded = true
    where
        review_id in (select standing.review_id from standing where :scorer in ('', standing.scorer))
        and exists (select 1 from news)
    returning 1
)

insert into scores.review (
    source, subject, subject_id, claim_version, member_id, decision, decided_by, note, as_of, was_flagged, rules,
    reasons, claim_key, paid_amount, excess_amount, scorer, origin, amount
)
select
    :source, :subject, :subject_id, :claim_version, :member_id, :decision, :decided_by, :note,
    (select max(publication.as_of) from scores.publication as publication where publication.source = :source),
    :was_flagged, cast(:rules as text[]), cast(:reasons as text[]), :claim_key, :paid_amount, :excess_amount,
    :scorer, :origin, coalesce(:amount, (select subject.amount from subject where subject.decision = :decision))
from news
where (select count(*) from superseded) >= 0;
