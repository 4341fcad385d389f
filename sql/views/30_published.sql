-- One row for each score table of each publication, superseded ones included.
create or replace view scores.published as
select
    publication.publication_id,
    publication.source,
    publication.as_of,
    publication.is_superseded,
    draft.data_date,
    series.sheet,
    series.model_id,
    series.series_id,
    edition.edition_id,
    edition.row_count,
    edition.ranked_count
from scores.publication as publication
inner join scores.draft as draft on publication.draft_id = draft.draft_id
inner join scores.published_edition as link on publication.publication_id = link.publication_id
inner join scores.edition as edition on link.edition_id = edition.edition_id
inner join scores.series as series on edition.series_id = series.series_id;

-- One row for each score table of each source's newest published date.
create or replace view scores.current as
select published.*
from scores.published as published
where
    published.publication_id in (
        select distinct on (newest.source) newest.publication_id from scores.publication as newest
        where not newest.is_superseded
        order by newest.source asc, newest.as_of desc
    )
-- Planned by itself, so that its few rows are worked out once and not for each row of a worklist.
offset 0; -- noqa: AM09

-- Whether a row belongs to a version of its series.
create or replace function scores.is_in(edition_id integer, added_in integer, removed_in integer)
returns boolean language sql immutable parallel safe as $$
    select added_in <= edition_id and (removed_in is null or removed_in > edition_id)
$$;

-- High is the top 5% and medium the next 15%, each rounded up. A row with no rank has no score.
create or replace function scores.tier(rank integer, ranked_count integer) returns text
language sql immutable parallel safe as $$
    select case
        when rank is null then 'unknown'
        when rank <= ceil(ranked_count * 0.05) then 'high'
        when rank <= ceil(ranked_count * 0.20) then 'medium'
        else 'low'
    end
$$;
