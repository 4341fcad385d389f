-- Deletes the drafts that no publication shows, but for the last, from which the next is worked out.
-- A scoring that is under way may count on rows that are about to go, so it starts afresh.
delete from scores.scoring
where source = :source and draft_id is null;

delete from scores.draft as draft
where
    draft.source = :source
    and not exists (select 1 from scores.scoring as scoring where scoring.draft_id = draft.draft_id)
    and not exists (
        select 1 from scores.publication as publication
        where publication.draft_id = draft.draft_id
    );
