-- One row for each decision ever recorded.
create or replace view reporting.review as
select
    review_id, source, subject, subject_id, decision, decided_by, decided_at, note, as_of, is_superseded,
    nullif(member_id, '') as member_id, amount, nullif(scorer, '') as scorer
from scores.review;

select scores.describe(
    'reporting.review', 'One row for each decision ever recorded. The worklists show the ones in force.',
    'review_id', 'Rises with each decision.',
    'source', 'The family of files.',
    'subject', 'claim, provider, member or stay.',
    'subject_id', 'Its id in the source.',
    'decision', 'confirmed, dismissed, contacted, or reopened, which takes a decision back.',
    'decided_by', 'Who made it.',
    'decided_at', 'When it was recorded.',
    'note', 'The note that came with it.',
    'as_of', 'The source''s newest published date at the time.',
    'is_superseded', 'Whether a later decision on the same subject, or version of a claim, replaced it.',
    'member_id', 'The member of a stay.',
    'amount', 'The dollars found to be overpaid, if the decision gave them.',
    'scorer', 'The one risk of a member that it is about. Empty if it is about the whole member.'
);

-- One row for each rule and kind of reason among reviewed flags, as they stood when they were reviewed.
create or replace view reporting.review_hit_rate as
with flag as (
    select * from scores.decision
    where was_flagged and decision in ('confirmed', 'dismissed')
),

cause as (
    select source, decision, 'all' as kind, 'all flags' as name from flag
    union all
    select source, decision, 'rule', unnest(rules) from flag
    union all
    select source, decision, 'reason', unnest(reasons) from flag
)

select
    source,
    kind,
    name,
    count(*) as reviewed,
    count(*) filter (where decision = 'confirmed') as confirmed,
    cast(count(*) filter (where decision = 'confirmed') as double precision) / count(*) as hit_rate
from cause
group by source, kind, name;

select scores.describe(
    'reporting.review_hit_rate', 'One row for each rule and kind of reason among reviewed flags, and one for all.',
    'source', 'The family of files.',
    'kind', 'rule, reason or all.',
    'name', 'The rule or kind of reason that the claims had when they were reviewed.',
    'reviewed', 'Flags that were confirmed or dismissed.',
    'confirmed', 'Those that were confirmed.',
    'hit_rate', 'Confirmed over reviewed. Reviewers choose what to look at, so it is not the rate among all flags.'
);
