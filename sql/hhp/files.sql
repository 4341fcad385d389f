-- One row for each HHP file in force. A later delivery of a table, or of one year's days, replaces the earlier one.
with days as (
    select distinct file_id, year from raw.hhp_days
),

delivered as (
    select
        file.file_id,
        file.raw_table,
        file.precedence,
        rank() over (partition by file.raw_table, days.year order by file.delivery desc) as age
    from core.files('hhp', :as_of) as file
    left join days on file.file_id = days.file_id
)

select
    file_id,
    raw_table
from delivered
where age = 1
order by precedence;
