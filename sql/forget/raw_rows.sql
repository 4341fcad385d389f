-- Deletes the rows with a forgotten id from some files of a raw table, or from all. Each id is digested once.
with present as materialized (
    select distinct unnest(array[:ids]) as id from :raw
    where :file_ids is null or file_id = any(cast(:file_ids as integer[]))
)

delete from :raw
where
    (:file_ids is null or file_id = any(cast(:file_ids as integer[])))
    and array[:ids] && array(
        select present.id from present
        where
            ledger.digest_of(present.id, (select installation.secret from ledger.installation as installation)) in (
                select forgotten.digest from ledger.forgotten as forgotten
                where (forgotten.source, forgotten.kind) = (:source, :kind)
            )
    )
returning array[:ids] as ids, array[:claims] as claims;
