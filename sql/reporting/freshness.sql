-- One row for each source that has a file.
create or replace view reporting.freshness as
select
    file.source,
    newest.as_of,
    newest.data_date,
    newest.published_at,
    file.last_delivery,
    file.blocked_files
from (
    select
        source,
        max(delivered_on) filter (where status = 'loaded') as last_delivery,
        count(*) filter (where status = 'blocked') as blocked_files
    from ledger.file
    where source != 'reference'
    group by source
) as file
left join lateral (
    select
        publication.as_of,
        draft.data_date,
        publication.published_at
    from scores.publication as publication
    inner join scores.draft as draft on publication.draft_id = draft.draft_id
    where publication.source = file.source and not publication.is_superseded
    order by publication.as_of desc
    limit 1
) as newest on true;
