-- One row for each line that an adjusted claim has at the end of each day with news of it. A row counts until its claim
-- is restated, its line is sent anew or reversed, or it is itself sent again. The rows of one line add up. A line that
-- nets to nothing is gone, and so is a claim.
create temporary table claim_day on commit drop as
select
    claim_key, day_number, max(day) as known_on, max(dated_on) as dated_on, coalesce(max(file_id), 0) as file_id,
    bool_or(takes_back) as takes_back, bool_or(action = 'replacement') as is_replacement,
    max(day_number) over (partition by claim_key) as days
from submission
group by claim_key, day_number;
analyze claim_day;

create temporary table adjusted_line on commit drop as
with start as (
    select distinct claim_key, restates_from from submission
),

next_restatement as (
    select
        submission.claim_key, submission.seq, submission.day_number,
        min(start.restates_from) over (
            partition by submission.claim_key
            order by submission.seq desc rows between unbounded preceding and 1 preceding
        ) as restated_in
    from submission
    left join start on (submission.claim_key, submission.seq) = (start.claim_key, start.restates_from)
),

followed as (
    select
        *,
        min(seq) filter (where not is_added) over same_line as sent_anew_in,
        min(seq) filter (where is_reversal) over same_size as reversed_in,
        min(seq) filter (where is_negative) over same_row as next_negative,
        min(seq) filter (where not is_negative) over same_row as next_payment
    from entry
    window
        same_line as (
            partition by claim_key, line_number order by seq desc range between unbounded preceding and 1 preceding
        ),
        same_size as (
            -- A claim's total is reversed on all its lines at once.
            partition by claim_key, case when not has_claim_amounts then line_number end, size
            order by seq desc range between unbounded preceding and 1 preceding
        ),
        same_row as (
            partition by claim_key, line_number, size, paid_date, action = 'late charge'
            order by seq desc range between unbounded preceding and 1 preceding
        )
),

lasting as (
    select
        followed.file_id, followed.record, followed.claim_key, followed.seq, followed.line_number,
        followed.action = 'late charge' as is_late_charge, next_restatement.day_number as first_day,
        least(
            next_restatement.restated_in, followed.sent_anew_in, followed.reversed_in,
            nullif(
                least(followed.next_negative, followed.next_payment),
                case when followed.is_negative then followed.next_payment else followed.next_negative end
            )
        ) as ended_in
    from followed
    inner join next_restatement using (claim_key, seq) -- noqa: ST07
    where not followed.is_reversal
),

daily as (
    select
        lasting.file_id, lasting.record, lasting.claim_key, lasting.seq, lasting.line_number, lasting.is_late_charge,
        line.paid_amount, line.units,
        abs(line.allowed_amount) * case when line.paid_amount < 0 then -1 else 1 end as allowed_amount,
        abs(line.charge_amount) * case when line.paid_amount < 0 then -1 else 1 end as charge_amount,
        coalesce(line.service, max(line.service) over same_line) as service,
        coalesce(line.revenue_center, max(line.revenue_center) over same_line) as revenue_center,
        day.day_number
    from lasting
    inner join adjusted as line on (lasting.file_id, lasting.record) = (line.file_id, line.record)
    inner join claim_day as opening on (lasting.claim_key, lasting.first_day) = (opening.claim_key, opening.day_number)
    left join submission as ending on (lasting.claim_key, lasting.ended_in) = (ending.claim_key, ending.seq)
    cross join
        lateral generate_series(lasting.first_day, coalesce(ending.day_number - 1, opening.days)) as day (day_number)
    window same_line as (partition by lasting.claim_key, day.day_number, lasting.line_number, lasting.is_late_charge)
),

-- The newest payment with units describes the line.
netted as (
    select distinct on (
        daily.claim_key, daily.day_number, daily.line_number, daily.is_late_charge, daily.service, daily.revenue_center
    )
        daily.file_id, daily.record, daily.claim_key, daily.day_number, daily.line_number,
        max(seq) over one_line as seq,
        sum(paid_amount) over one_line as paid_amount,
        sum(allowed_amount) over one_line as allowed_amount,
        sum(charge_amount) over one_line as charge_amount,
        sum(paid_amount) over one_line = 0 and min(paid_amount) over one_line < 0 as is_gone,
        sum(paid_amount) over (partition by daily.claim_key, daily.day_number) as claim_paid
    from daily
    window one_line as (partition by claim_key, day_number, line_number, is_late_charge, service, revenue_center)
    order by
        daily.claim_key asc,
        daily.day_number asc,
        daily.line_number asc,
        daily.is_late_charge asc,
        daily.service asc,
        daily.revenue_center asc,
        daily.paid_amount > 0 desc nulls last, daily.units != 0 desc nulls last, daily.seq desc, daily.record desc
)

select
    netted.claim_key, claim_day.known_on, claim_day.dated_on, claim_day.file_id, netted.seq,
    cast(null as bigint) as sent_digest, line.claim_id, line.member_id, netted.line_number,
    case when line.is_unpaid then 0 else netted.paid_amount end as paid_amount,
    netted.allowed_amount, netted.charge_amount,
    case when claim_day.is_replacement then 'replacement' else line.action end as action,
    line.has_claim_amounts, :description
from netted
inner join claim_day on (netted.claim_key, netted.day_number) = (claim_day.claim_key, claim_day.day_number)
inner join adjusted as line on (netted.file_id, netted.record) = (line.file_id, line.record)
where netted.is_gone is not true and not (claim_day.takes_back and coalesce(netted.claim_paid, 0) = 0);
analyze adjusted_line;

create temporary view stated_line as
select * from adjusted_line
union all
select
    line.claim_key, line.known_on, line.dated_on, line.file_id, cast(1 as bigint),
    news.digest, line.claim_id, line.member_id, line.line_number,
    line.paid_amount, line.allowed_amount, line.charge_amount, line.action, line.has_claim_amounts, :description
from line
inner join news on (line.claim_key, coalesce(line.delivered_on, date '0001-01-01')) = (news.claim_key, news.delivery)
where not news.is_adjusted;
