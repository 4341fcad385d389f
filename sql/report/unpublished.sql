-- One row for each scorer that published nothing on its source's newest date, or that kept an old model, with why.
select concat(draft.source, ', ', note.key, ': ', note.value) as note
from scores.publication as publication
inner join scores.draft as draft on publication.draft_id = draft.draft_id
cross join lateral jsonb_each_text(draft.notes) as note
where
    (publication.source, publication.as_of) in (select newest.source, newest.as_of from reporting.freshness as newest)
    and not publication.is_superseded
    and note.value ~ '^nothing published|stays in use'
order by draft.source, note.key;
