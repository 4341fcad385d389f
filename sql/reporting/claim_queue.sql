-- One row for each published date and each kind of flag with decisions made on an earlier date's lists. A flag's kind
-- is its first reason's. A decision is filed under the newest published date, so it cannot change a published order.
create or replace view reporting.claim_queue_weight as
select
    publication.source,
    publication.as_of,
    decided.kind,
    count(*) as reviewed,
    count(*) filter (where decided.decision = 'confirmed') as confirmed,
    round((count(*) filter (where decided.decision = 'confirmed') + 5.0) / (count(*) + 5), 3) as weight
from scores.publication as publication
cross join
    lateral ( -- noqa: ST05
        select distinct on (review.subject_id, review.claim_version) review.decision, review.reasons[1] as kind
        from scores.review as review
        where
            review.source = publication.source and review.subject = 'claim' and review.was_flagged
            and review.as_of < publication.as_of
        order by review.subject_id asc, review.claim_version asc, review.review_id desc
    ) as decided
where not publication.is_superseded and decided.decision in ('confirmed', 'dismissed')
group by publication.source, publication.as_of, decided.kind;

-- One row for each open flag that has enough at stake and is not too old.
create or replace view reporting.claim_queue as
select
    flag.source,
    queued.position,
    flag.claim_id,
    flag.member_id,
    flag.provider_id,
    flag.amount_at_stake,
    flag.reasons,
    round(flag.likely_amount * flag.weight, 2) as likely_amount,
    flag.paid_amount,
    flag.service_date,
    flag.care_setting,
    flag.last_day - flag.as_of as days_left,
    flag.as_of,
    flag.claim_key,
    flag.claim_version
from scores.queue_position as queued
inner join scores.open_flag as flag on queued.series_id = flag.series_id and queued.slot = flag.slot;

select scores.describe(
    'reporting.claim_queue', 'One row for each open flag worth working, by the dollars that are likely to come back.',
    'source', 'The family of files that the claim came from.',
    'position', '1 is the claim to work first in its source. A decision takes a claim out, and the rest move up.',
    'claim_id', 'The claim''s id in its source.',
    'member_id', 'The claim''s member.',
    'provider_id', 'The facility or biller.',
    'amount_at_stake', 'The claim''s excess, in dollars.',
    'reasons', 'What is wrong, and on which lines.',
    'likely_amount', 'The dollars at stake, weighted by the strength of the finding and by claim_queue_weight.',
    'paid_amount', 'What was paid.',
    'service_date', 'The first day of service.',
    'care_setting', 'Where the care was given.',
    'days_left', 'Days until the claim is older than the look-back limit.',
    'as_of', 'The date of the run.',
    'claim_key', 'Identifies the claim within its source.',
    'claim_version', 'A number that changes whenever the claim''s payment, dates or codes do.'
);

select scores.describe(
    'reporting.claim_queue_weight', 'One row for each published date and kind of flag that decisions had weighted.',
    'source', 'The family of files.',
    'as_of', 'The published date whose queue used the weight.',
    'kind', 'The kind of a flag''s first reason, such as Duplicate or Payment.',
    'reviewed', 'Flags of the kind that were confirmed or dismissed on the lists of earlier dates.',
    'confirmed', 'Those that were confirmed.',
    'weight', '(confirmed + 5) / (reviewed + 5). A kind with no row has 1.'
);
