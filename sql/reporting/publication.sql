-- One row for each scorer of each publication, superseded ones included.
create or replace view reporting.publication as
select
    publication.publication_id,
    publication.source,
    publication.as_of,
    note.key as scorer,
    (
        select min(model.model_id)
        from scores.published as sheet
        inner join models.model as model on sheet.model_id = model.model_id
        where sheet.publication_id = publication.publication_id and model.scorer = note.key
    ) as model_id,
    note.value as note,
    not publication.is_superseded and publication.as_of = (
        select max(newest.as_of) from scores.publication as newest
        where newest.source = publication.source and not newest.is_superseded
    ) as is_current,
    publication.is_superseded,
    publication.published_at
from scores.publication as publication
inner join scores.draft as draft on publication.draft_id = draft.draft_id
cross join lateral jsonb_each_text(draft.notes) as note;

comment on view reporting.publication is 'One row for each scorer of each time that a date was published.';
comment on column reporting.publication.publication_id is 'Names the publication. Later ones have higher numbers.';
comment on column reporting.publication.source is 'The family of files, such as claims or cms_synpuf.';
comment on column reporting.publication.as_of is 'The date that was published.';
comment on column reporting.publication.scorer is 'The question that is scored, such as readmission.';
comment on column reporting.publication.model_id is
'The model that gave the scores. Null when the scorer published nothing.';
comment on column reporting.publication.note is 'Which model was used and why, or why there was none.';
comment on column reporting.publication.is_current is 'Whether the current views show this publication.';
comment on column reporting.publication.is_superseded is 'Whether the date was later published anew.';
comment on column reporting.publication.published_at is 'When readers first saw it.';
