-- One row for each live line, with the claim that it counts towards, the day it became known and what it does.
-- A negative line that names an original counts towards that claim. A bill type's third digit is a frequency code too.
select
    line.*,
    file.delivered_on,
    file.precedence,
    case
        when meant.action = 'original' and line.paid_amount < 0 then coalesce(meant.named, line.claim_id)
        else line.claim_id
    end as counts_for,
    meant.action,
    case when meant.action != 'original' then meant.named end as replaces,
    meant.dated_on,
    coalesce(file.delivered_on, meant.dated_on) as known_on
from :lines as line
inner join ledger.live_file as file on line.file_id = file.file_id
cross join lateral ( -- noqa: ST05
    select
        case ltrim(coalesce(line.frequency, substr(ltrim(line.bill_type, '0'), 3)), '0')
            when '7' then 'replacement' when '8' then 'void' else 'original'
        end as action,
        case
            when line.original_claim_id != line.claim_id and ltrim(line.original_claim_id, '0') != ''
                then line.original_claim_id
        end as named,
        coalesce(
            greatest(
                line.paid_date,
                greatest(line.from_date, line.to_date, line.discharge_date)
                + case when line.paid_date is null then :lag_days else 0 end
            ),
            date '0001-01-01'
        ) as dated_on
) as meant;
