-- One row for each live claim and rule that it breaks.
create or replace view reporting.claim_rule_hit as
select
    edition.source,
    hit.claim_id,
    hit.rule,
    min(hit.related_claim_id) as related_claim_id,
    edition.as_of,
    hit.member_id,
    hit.claim_key,
    string_agg(cast(hit.line_number as text), ' ' order by hit.line_number) as line_numbers,
    sum(hit.amount) as amount,
    string_agg(hit.reason, '; ' order by hit.line_number) as reasons,
    string_agg(distinct hit.authority, '; ') as authority,
    max(hit.effective_on) as effective_on,
    min(hit.effective_until) as effective_until
from scores.current as edition
inner join scores.claim_rule_hit as hit
    on edition.series_id = hit.series_id and scores.is_in(edition.edition_id, hit.added_in, hit.removed_in)
group by edition.source, edition.as_of, hit.claim_key, hit.claim_id, hit.member_id, hit.rule;

select scores.describe(
    'reporting.claim_rule_hit', 'One row for each live claim and rule that it breaks.',
    'source', 'The family of files that the claim came from.',
    'claim_id', 'The claim''s id in its source.',
    'rule', 'Its name, such as duplicate or unbundled.',
    'related_claim_id', 'The original of a duplicate, the claim with the whole service, or the other stay.',
    'as_of', 'The date of the run.',
    'member_id', 'The claim''s member.',
    'claim_key', 'Identifies the claim within its source.',
    'line_numbers', 'The lines that break it, separated by spaces. Empty where the whole claim does.',
    'amount', 'The dollars that it puts at stake. A hit with no amount does not flag its claim.',
    'reasons', 'What is wrong, line by line.',
    'authority', 'What the rule rests on, with the name of the file where it is a published table.',
    'effective_on', 'The first day of the edit or the exclusion, where a table gives one.',
    'effective_until', 'Its last day, if it has ended.'
);
