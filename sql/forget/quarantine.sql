-- Deletes the rejected rows whose cells name a forgotten member or claim. A file that is being loaded has no entry yet.
delete from ledger.rejected_row as bad
where
    bad.file_id = any(coalesce(
        cast(:file_ids as integer[]), array(select file.file_id from ledger.file as file where file.source = :source)
    ))
    and exists (
        select 1
        -- JSON cannot give a null character as text.
        from json_each_text(cast(replace(bad.cells, '\u0000', '\u0020') as json)) as cell
        cross join ledger.installation as installation
        inner join ledger.forgotten as forgotten
            on forgotten.source = :source and forgotten.digest = ledger.digest_of(trim(cell.value), installation.secret)
        where cell.key = any(case forgotten.kind when 'member' then :member_keys else cast(:claim_keys as text[]) end)
    );
