-- One row for each turn of a tangled claim, with the turn at which the claim last started afresh.
-- It does so with a new delivery, a new action, or its first line over again. Other turns add to it, and so does
-- a reversal: a turn with only negative lines, or with one that mirrors a line of an earlier turn, or one
-- that takes back an earlier day's payment and pays the same again.
with line as (
    select
        *,
        paid_amount < 0
        and min(turn) filter (where paid_amount > 0) over (partition by counts_for, abs(paid_amount)) < turn
        and not bool_or(paid_amount > 0) over (partition by counts_for, abs(paid_amount), turn) as is_mirror,
        paid_amount < 0
        and min(paid_date) filter (where paid_amount > 0) over (partition by counts_for, abs(paid_amount) order by turn)
        < paid_date as undoes_earlier_day
    from turned_line
),

turn as (
    select
        counts_for,
        turn,
        max(turn_on) as turn_on,
        max(delivered_on) as delivered_on,
        max(action) as action,
        min(line_number) as first_line,
        coalesce(
            bool_or(is_mirror)
            or (min(paid_amount) < 0 and max(paid_amount) <= 0)
            or (bool_or(undoes_earlier_day) and sum(paid_amount) = 0),
            false
        ) as is_reversal
    from line
    group by counts_for, turn
),

marked as (
    select
        *,
        turn = 1 or action = 'void' or (
            not is_reversal and (
                (delivered_on, action) is distinct from (lag(delivered_on) over claim, lag(action) over claim)
                or first_line = min(first_line) over earlier_in_delivery
            )
        ) as is_afresh
    from turn
    window
        claim as (partition by counts_for order by turn),
        earlier_in_delivery as (
            partition by counts_for, delivered_on order by turn rows between unbounded preceding and 1 preceding
        )
)

select
    counts_for,
    turn,
    turn_on,
    action,
    max(turn) filter (where is_afresh) over (partition by counts_for order by turn) as since_turn
from marked;
