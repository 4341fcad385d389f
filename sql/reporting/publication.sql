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

select scores.describe(
    'reporting.publication', 'One row for each scorer of each time that a date was published.',
    'publication_id', 'Names the publication. Later ones have higher numbers.',
    'source', 'The family of files, such as claims or cms_synpuf.',
    'as_of', 'The date that was published.',
    'scorer', 'The question that is scored, such as readmission.',
    'model_id', 'The model that gave the scores. Null when the scorer published nothing.',
    'note', 'Which model was used and why, or why there was none.',
    'is_current', 'Whether the current views show this publication.',
    'is_superseded', 'Whether the date was later published anew.',
    'published_at', 'When readers first saw it.'
);
