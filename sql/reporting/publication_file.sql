-- One row for each file that each publication could draw on, code tables included.
create or replace view reporting.publication_file as
select
    publication.publication_id,
    publication.source,
    publication.as_of,
    publication.is_superseded,
    concat_ws('/', file.source, file.path, nullif(file.part, '')) as file,
    file.delivered_on,
    file.content as sha256
from scores.publication as publication
inner join scores.draft as draft on publication.draft_id = draft.draft_id
cross join lateral unnest(draft.file_ids) as seen (file_id)
inner join ledger.file as file on seen.file_id = file.file_id;

select scores.describe(
    'reporting.publication_file', 'One row for each file that a publication could draw on.',
    'publication_id', 'Names the publication. Later ones have higher numbers.',
    'source', 'The family of files, such as claims or cms_synpuf.',
    'as_of', 'The date that was published.',
    'is_superseded', 'Whether the date was later published anew.',
    'file', 'Its path in the inbox.',
    'delivered_on', 'The date of its delivery folder. Null for history.',
    'sha256', 'The SHA-256 of its unpacked bytes.'
);
