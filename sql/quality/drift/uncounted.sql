-- One row for each of some files that has no profile yet.
select unnest(:file_ids)
except
select file_id from ledger.file_profile
where file_id = any(:file_ids);
