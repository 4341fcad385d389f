-- A replacement or a void under another id ends the claim that it names, and its member's earlier ones in that chain.
-- Of two on one day, the void comes first. An ended claim stays ended when it is sent again. Only a new replacement
-- under its own id brings it back: after a void, or by replacing in turn the claim that ended it.
create temporary table ending on commit drop as
with ender as (
    select * from chain
    where is_ending and not is_part
),

ended as (
    select named_key as claim_key, linked_on, dated_on, action from ender
    union all
    select lag(claim_key) over same_chain, linked_on, dated_on, action from ender
    window same_chain as (
        partition by first_key, coalesce(member_id, named_member_id)
        order by linked_on, dated_on, depth, action != 'void', claim_id, claim_key
    )
)

select
    ended.claim_key,
    ended.linked_on as ended_on,
    ended.dated_on,
    case when ended.action = 'void' then ended.linked_on when own.linked_on > ended.linked_on then own.linked_on end
        as may_return_on
from ended
left join ender as own on ended.claim_key = own.claim_key
where ended.claim_key is not null;
analyze ending;

with first_stated as (
    select
        claim_key, delivered_on, dated_on, action,
        min(delivered_on) over (partition by claim_key, action, dated_on, paid_amount) as first_on
    from statement
    where claim_key in (select ending.claim_key from ending)
)

delete from statement
using first_stated as stated, ending
where
    (statement.claim_key, statement.delivered_on) = (stated.claim_key, stated.delivered_on)
    and stated.claim_key = ending.claim_key
    and stated.delivered_on >= ending.ended_on
    and not statement.is_void
    and not (
        coalesce(stated.delivered_on >= ending.may_return_on, false) and stated.action = 'replacement'
        and (stated.first_on, stated.dated_on) > (ending.ended_on, ending.dated_on)
    );

insert into statement (file_id, delivered_on, dated_on, is_void, claim_key)
select distinct 0, ended_on, date '0001-01-01', true, claim_key from ending;

insert into core.claim_chain (source, claim_id, claim_key, first_key, first_id, member_id, linked_on)
select :source, claim_id, claim_key, first_key, first_id, first_member_id, linked_on from chain
where is_ending and not is_part;
