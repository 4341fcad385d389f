-- A delivery marked FULL is complete within its own range of service dates, for each payer's claims and fills apart.
-- One with a rejected line that could be any claim's gets no first date, and so voids nothing.
insert into core.resend (source, delivered_on, is_fill, sender, first_start, first_end, last_end)
select
    :source,
    delivered_on,
    is_fill,
    sender,
    case when not bool_or(file_id in (select untraced.file_id from untraced)) then min(from_date) end,
    min(to_date),
    max(to_date)
from new_line
where is_full and action != 'void' and (select bool_or(file.is_full and file.is_new) from build_file as file)
group by delivered_on, is_fill, sender;
