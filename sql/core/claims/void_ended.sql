-- A claim that another has ended stays ended when it is sent again. Only a new replacement under its own id
-- brings back one that was voided.
with of_ended as (
    select
        claim_id, delivered_on, dated_on, action,
        min(delivered_on) over (partition by claim_id, action, dated_on, paid_amount) as first_on
    from statement
    where claim_id in (select ending.claim_id from ending)
),

dropped as (
    delete from statement
    using of_ended, ending
    where
        (statement.claim_id, statement.delivered_on) = (of_ended.claim_id, of_ended.delivered_on)
        and of_ended.claim_id = ending.claim_id
        and of_ended.delivered_on >= ending.ended_on
        and not (
            ending.is_by_void
            and of_ended.action = 'replacement'
            and (of_ended.first_on, of_ended.dated_on) > (ending.ended_on, ending.dated_on)
        )
)

insert into statement (delivered_on, dated_on, file_id, action, claim_id)
select distinct ended_on, date '0001-01-01', 0, 'void', claim_id from ending;
