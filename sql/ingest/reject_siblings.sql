-- A bad line takes the other lines of its claim to the quarantine, and the ledger's counts follow them.
with sibling as (
    delete from :raw as line
    where
        line.file_id = any(cast(:file_ids as integer[]))
        and :group_key in (
            select unit from ledger.rejected_row
            where file_id = any(:with_rejects) and not is_sibling
        )
    returning file_id, record, :group_key as unit, :link as link, :amount as amount, to_json(line) as cells
),

quarantined as (
    insert into ledger.rejected_row (file_id, record, cause, unit, link, amount, is_sibling, cells)
    select file_id, record, :cause, unit, link, amount, true, cells from sibling
    returning file_id, amount
),

moved as (
    select file_id, count(*) as lines, coalesce(sum(amount), 0) as amount from quarantined
    group by file_id
)

update ledger.file as file
set
    rows_loaded = file.rows_loaded - moved.lines,
    rows_rejected = file.rows_rejected + moved.lines,
    amount_loaded = file.amount_loaded - moved.amount,
    amount_rejected = file.amount_rejected + moved.amount
from moved
where file.file_id = moved.file_id;
