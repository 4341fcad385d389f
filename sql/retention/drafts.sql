-- Deletes the drafts that no publication shows. One that was about to be published is simply scored again.
delete from scores.draft as draft
where
    draft.source = :source
    and not exists (
        select 1 from scores.publication as publication
        where publication.draft_id = draft.draft_id
    );
