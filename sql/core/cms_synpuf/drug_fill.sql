-- One statement for each drug event.
select
    file.file_id,
    file.delivered_on,
    file.precedence,
    fill.filled_on + :lag_days as dated_on,
    fill.fill_id,
    fill.member_id,
    fill.filled_on,
    fill.cost
from raw.synpuf_drug as fill
inner join build_file as file on fill.file_id = file.file_id;
