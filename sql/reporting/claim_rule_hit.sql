-- One row for each live claim and rule that it breaks.
create or replace view reporting.claim_rule_hit as
select
    edition.source,
    hit.claim_id,
    hit.rule,
    hit.related_claim_id,
    edition.as_of,
    hit.member_id,
    hit.claim_key
from scores.current as edition
inner join scores.claim_rule_hit as hit
    on edition.series_id = hit.series_id and scores.is_in(edition.edition_id, hit.added_in, hit.removed_in);

select scores.describe(
    'reporting.claim_rule_hit', 'One row for each live claim and rule that it breaks.',
    'source', 'The family of files that the claim came from.',
    'claim_id', 'The claim''s id in its source.',
    'rule', 'duplicate or after_death, which flag the claim; overlapping_stay or not_enrolled, which do not.',
    'related_claim_id', 'The original of a duplicate, or the earlier of two overlapping stays.',
    'as_of', 'The date of the run.',
    'member_id', 'The claim''s member.',
    'claim_key', 'Identifies the claim within its source.'
);
