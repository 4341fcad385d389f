-- Notes the range of service dates of each full resend among the deliveries just read. One with a rejected line
-- that could be any claim's gets no first date, and so voids nothing.
insert into core.plan_resend (delivered_on, first_start, first_end, last_end)
with untraced as (
    select file.delivered_on from ledger.live_file as file
    inner join ledger.rejected_row as bad on file.file_id = bad.file_id
    where file.raw_table = 'medical_claim' and file.delivered_on is not null and bad.unit is null
)

select
    delivered_on,
    case when delivered_on not in (select delivered_on from untraced) then min(from_date) end,
    min(to_date),
    max(to_date)
from :sent
where
    delivered_on in (
        select delivered_on from ledger.live_file
        where source = :source and raw_table is null
    )
group by delivered_on
returning delivered_on, first_start;
