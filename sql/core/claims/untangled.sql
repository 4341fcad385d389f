-- One row for each line that a tangled claim has at the end of each day with news of it.
-- A line number sent again overrides the earlier line. Negative lines and those that they cancel stand beside
-- it, each once. A negative line is dropped if the line that it mirrors has been replaced already,
-- unless it is a void's, which often carries the amount that it takes back.
with day_end as (
    select distinct on (latest.counts_for, latest.turn_on)
        latest.counts_for, latest.turn_on, latest.turn, latest.since_turn, opening.action
    from fresh_start as latest
    inner join fresh_start as opening on latest.counts_for = opening.counts_for and latest.since_turn = opening.turn
    order by latest.counts_for asc, latest.turn_on asc, latest.turn desc
),

so_far as (
    select
        line.file_id, line.record, line.counts_for, line.claim_id, line.line_number, line.turn,
        line.service, line.paid_amount, line.paid_date,
        day_end.turn_on, day_end.action,
        line.turn >= day_end.since_turn as is_current
    from turned_line as line
    inner join day_end on line.counts_for = day_end.counts_for and line.turn <= day_end.turn
),

paired as (
    select
        *,
        bool_or(paid_amount > 0 and is_current) over same_size as has_charge,
        bool_or(paid_amount > 0) over same_size as had_charge,
        bool_or(paid_amount < 0 and is_current) over same_size as has_refund,
        row_number() over (partition by counts_for, turn_on, turn, claim_id, line_number, paid_amount order by record)
            as copy
    from so_far
    window same_size as (partition by counts_for, turn_on, abs(paid_amount))
),

keyed as (
    select
        *,
        case when has_refund then concat_ws(' ', paid_amount, paid_date, case when has_charge then copy end) end
            as beside
    from paired
    where is_current and (action = 'void' or not coalesce(paid_amount < 0 and had_charge and not has_charge, false))
),

newest as (
    select
        *,
        turn = max(turn) over same_line
        and record = max(record) over (partition by counts_for, turn_on, claim_id, line_number, beside, turn, service)
            as stands
    from keyed
    window same_line as (partition by counts_for, turn_on, claim_id, line_number, beside)
),

-- A negative line cancels one service of its code and amount.
netted as (
    select
        *,
        coalesce(paid_amount, 0) >= 0
        and count(*) filter (where paid_amount < 0) over alike
        < count(*) filter (where coalesce(paid_amount, 0) >= 0) over (alike order by turn, line_number, record)
            as is_uncancelled
    from newest
    where stands
    window alike as (partition by counts_for, turn_on, service, abs(paid_amount))
)

select
    file_id,
    record,
    turn_on,
    action,
    is_uncancelled or (
        not bool_or(is_uncancelled) over claim and (paid_amount > 0 or max(paid_amount) over claim < 0)
    ) as is_service
from netted
window claim as (partition by counts_for, turn_on);
