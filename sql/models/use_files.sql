-- Makes these the only files in use by a date, code tables included. The caller rolls it back.
update ledger.file
set status = case when status = 'loaded' then 'superseded' else 'loaded' end
where
    ((source = :source and coalesce(delivered_on, :as_of) <= :as_of) or source = :reference)
    and (status = 'loaded') != (file_id = any(:file_ids));
