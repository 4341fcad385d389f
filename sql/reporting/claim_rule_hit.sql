-- One row for each live claim and rule that it breaks.
create or replace view reporting.claim_rule_hit as
select
    edition.source,
    hit.claim_id,
    hit.rule,
    hit.related_claim_id,
    edition.as_of
from scores.current as edition
inner join scores.claim_rule_hit as hit
    on edition.series_id = hit.series_id and scores.is_in(edition.edition_id, hit.added_in, hit.removed_in);

comment on view reporting.claim_rule_hit is 'One row for each live claim and rule that it breaks.';
comment on column reporting.claim_rule_hit.source is 'The family of files that the claim came from.';
comment on column reporting.claim_rule_hit.claim_id is 'The claim''s id in its source.';
comment on column reporting.claim_rule_hit.rule is
'duplicate or after_death, which flag the claim; overlapping_stay or not_enrolled, which do not.';
comment on column reporting.claim_rule_hit.related_claim_id is
'The original of a duplicate, or the earlier of two overlapping stays.';
comment on column reporting.claim_rule_hit.as_of is 'The date of the run.';
