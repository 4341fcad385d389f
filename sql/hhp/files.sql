-- One row for each HHP file in force. A later delivery of a table, or of one year's days, replaces the earlier one.
with days as (
    select distinct file_id, year from raw.hhp_days
),

delivered as (
    select
        file.file_id,
        file.raw_table,
        file.precedence,
        rank() over (partition by file.raw_table, days.year order by file.known_on desc) as age
    from ledger.live_file as file
    left join days on file.file_id = days.file_id
    where file.source = 'hhp' and file.known_on <= :as_of
)

select
    file_id,
    raw_table
from delivered
where age = 1
order by precedence;
