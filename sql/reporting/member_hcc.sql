-- One row for each living, enrolled member of a source with dates, on its newest published date.
create or replace view reporting.member_hcc as
select
    edition.source,
    hcc.member_id,
    hcc.plan_member_id,
    edition.as_of,
    hcc.model,
    hcc.score,
    hcc.conditions,
    hcc.not_yet_coded,
    cast(extract(year from hcc.scored_through) as integer) as coding_year,
    hcc.months_enrolled,
    hcc.scored_through
from scores.current as edition
inner join scores.member_hcc as hcc
    on edition.series_id = hcc.series_id and scores.is_in(edition.edition_id, hcc.added_in, hcc.removed_in);

select scores.describe(
    'reporting.member_hcc',
    'One row for each living, enrolled member, with an estimate of their CMS-HCC score, not CMS''s payment score.',
    'source', 'The family of files that the member comes from.',
    'member_id', 'The member, as the source names them. In claims, the person_id.',
    'plan_member_id', 'The plan''s own member_id, where the source has one.',
    'as_of', 'The date of the run.',
    'model', 'The version of CMS-HCC: V28, or V24 by the setting hcc.model.',
    'score', 'The community score from the last 12 months'' diagnoses, not normalised. Empty without age or sex.',
    'conditions', 'The categories of those 12 months, after the hierarchy, separated by semicolons.',
    'not_yet_coded', 'Chronic categories of the year before coding_year that no claim in it has repeated or outranked.',
    'coding_year', 'The calendar year that the claims have reached.',
    'months_enrolled', 'Of those 12 months. With fewer, conditions are missed and the score is too low.',
    'scored_through', 'The last day of the 12 months.'
);
