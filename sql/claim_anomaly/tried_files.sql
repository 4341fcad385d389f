-- One row for each file taken into a folder. One that was skipped as a copy has the id of its original.
select
    tried.path,
    tried.status,
    tried.message,
    tried.raw_table,
    tried.rows_rejected,
    coalesce(original.file_id, tried.file_id) as file_id
from ledger.file as tried
left join ledger.file as original
    on
        (tried.status, original.status) = ('skipped', 'loaded')
        and (tried.source, tried.delivered_on, tried.content)
        = (original.source, original.delivered_on, original.content)
where tried.source = :source and starts_with(tried.path, :folder);
