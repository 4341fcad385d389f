-- One row for each member and scorer with a decision in force: that on the member or on the one risk, whichever is
-- the later.
create or replace view scores.member_decision as
with newest as (
    select distinct on (review.source, review.subject_id, named.sheet)
        review.source, review.subject_id, named.sheet as scorer, review.decision, review.decided_by, review.decided_at,
        review.note, review.as_of
    from scores.review as review
    inner join (select distinct source, sheet from scores.series) as named -- noqa: ST05
        on review.source = named.source and review.scorer in ('', named.sheet)
    where review.subject = 'member' and not review.is_superseded
    order by review.source asc, review.subject_id asc, named.sheet asc, review.review_id desc
)

select * from newest
where decision != 'reopened';
