-- One row for each setting in each of some files.
insert into ledger.file_profile (file_id, setting, lines, paid_lines, log_paid, column_names, filled)
select
    file_id,
    coalesce(:setting, '') as setting,
    count(*),
    count(*) filter (where cast(:amount as numeric) > 0),
    coalesce(sum(ln(cast(:amount as float8))) filter (where cast(:amount as numeric) > 0), 0),
    :names,
    array[:counts]
from :raw
where file_id = any(:file_ids)
group by 1, 2; -- noqa: AM06
