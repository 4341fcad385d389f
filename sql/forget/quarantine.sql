-- Deletes the rejected rows that name a forgotten member or claim, from some files or from all.
delete from ledger.rejected_row as bad
using ledger.file as file, ledger.installation as installation
where
    bad.file_id = file.file_id and file.source = :source
    and (:file_ids is null or file.file_id = any(cast(:file_ids as integer[])))
    and exists (
        select 1
        from (
            -- JSON cannot give a null character as text.
            select cell.* from json_each_text(cast(replace(bad.cells, '\u0000', '\u0020') as json)) as cell
            union all
            select (cast(:member_keys as text[]))[1], bad.unit
            where file.raw_table = any(cast(:member_tables as text[]))
        ) as named
        inner join ledger.forgotten as forgotten
            on forgotten.digest = ledger.digest_of(trim(named.value), installation.secret)
        where
            forgotten.source = :source
            and named.key = any(
                case forgotten.kind when 'member' then cast(:member_keys as text[]) else cast(:claim_keys as text[]) end
            )
    );
