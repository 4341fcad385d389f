-- A rejected line takes the other lines of its claim to the quarantine.
with sibling as (
    delete from :raw as line
    where
        line.file_id = :file_id
        and line.:unit in (
            select bad.unit from ledger.rejected_row as bad
            where bad.file_id = :file_id
        )
    returning line.file_id, line.record, line.:unit as unit, to_json(line) as cells
)

insert into ledger.rejected_row (file_id, record, cause, unit, cells)
select
    file_id,
    record,
    'another line of its claim was rejected' as cause,
    unit,
    cells
from sibling;
