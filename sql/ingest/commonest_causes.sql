-- The three commonest reasons for which a file's rows were rejected, without their values.
select
    format(
        '%s%s, in %s from record %s',
        rejected_row.column_name || ': ',
        cause,
        count(*),
        min(rejected_row.record)
    ) as cause
from ledger.rejected_row
where rejected_row.file_id = :file_id
group by rejected_row.column_name, ledger.rejected_row.cause
order by count(*) desc, min(rejected_row.record) asc
limit 3;
