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

comment on view reporting.publication_file is 'One row for each file that a publication could draw on.';
comment on column reporting.publication_file.publication_id is 'Names the publication. Later ones have higher numbers.';
comment on column reporting.publication_file.source is 'The family of files, such as claims or cms_synpuf.';
comment on column reporting.publication_file.as_of is 'The date that was published.';
comment on column reporting.publication_file.is_superseded is 'Whether the date was later published anew.';
comment on column reporting.publication_file.file is 'Its path in the inbox.';
comment on column reporting.publication_file.delivered_on is 'The date of its delivery folder. Null for history.';
comment on column reporting.publication_file.sha256 is 'The SHA-256 of its unpacked bytes.';
