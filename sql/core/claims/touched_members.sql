-- One row for each member that the changed files name, in a loaded row or a rejected one.
select member_id from raw.eligibility
where file_id = any(cast(:file_ids as integer[]))
union
select unit collate "C" from ledger.rejected_row
where file_id = any(cast(:file_ids as integer[]));
