-- Sound lines return from the quarantine once no live file of their delivery has a bad line of their claim.
with freed as (
    delete from ledger.rejected_row as sibling
    where
        sibling.file_id = any(:file_ids)
        and sibling.is_sibling
        and not exists (
            select 1 from ledger.rejected_row as bad
            where bad.file_id = any(:file_ids) and not bad.is_sibling and bad.unit = sibling.unit
        )
    returning sibling.cells
),

restored as (
    insert into :raw
    select line.* from freed, json_populate_record(cast(null as :raw), cast(freed.cells as json)) as line
    returning file_id, :amount as amount
),

moved as (
    select file_id, count(*) as lines, coalesce(sum(amount), 0) as amount from restored
    group by file_id
)

update ledger.file as file
set
    rows_loaded = file.rows_loaded + moved.lines,
    rows_rejected = file.rows_rejected - moved.lines,
    amount_loaded = file.amount_loaded + moved.amount,
    amount_rejected = file.amount_rejected - moved.amount
from moved
where file.file_id = moved.file_id;
