-- A row names another claim by original_claim_id; a replacement or void without one names its own id. The link holds
-- if that claim is the same payer's and the same member's, or another member's with the same provider and dates.
-- A void with no member may name an id that only one claim has. Any other link is no link: it names no such claim, or
-- is shared by claims of more than two other dates of service. A claim keeps its first link, known when both are.
create temporary table naming on commit drop as
select distinct on (claim_key, named_id)
    claim_key, claim_id, member_id, sender, is_fill, provider_id, from_date, to_date, known_on, dated_on,
    delivered_on, action, adds_up,
    coalesce(original_claim_id, claim_id) as named_id,
    action = 'void' or (action = 'replacement' and coalesce(amount, 0) >= 0) as is_ending
from identified
where action in ('replacement', 'void') or (original_claim_id != claim_id and (amount < 0 or adds_up))
order by claim_key asc, named_id asc, known_on asc, amount desc nulls last, dated_on asc, precedence asc, record asc;
analyze naming;

-- The rows of the claims that name or are named.
create temporary table linked_row on commit drop as
select
    file_id, record, claim_key, claim_id, member_id, sender, is_fill, provider_id, from_date, to_date, known_on,
    precedence, action, amount, original_claim_id
from identified
where claim_id in (select unnest(array[naming.named_id, naming.claim_id]) from naming);
analyze linked_row;

create temporary table link on commit drop as
with named as (
    select distinct on (claim_key)
        *,
        min(known_on) filter (where action = 'original') over (partition by claim_key) as original_on
    from linked_row
    where member_id is not null
    order by claim_key, known_on, precedence, record
),

first_of_visit as (
    select distinct on (claim_id, provider_id, from_date, to_date) * from named
    order by claim_id, provider_id, from_date, to_date, known_on, original_on, claim_key
),

first_of_id as (
    select distinct on (claim_id, is_fill) *, lead(known_on) over same_id as shared_on from named
    window same_id as (partition by claim_id, is_fill order by known_on, claim_key)
    order by claim_id, is_fill, known_on, claim_key
),

fitting as (
    select naming.claim_key, naming.named_id, named.claim_key as named_key, 1 as choice
    from naming inner join named on (naming.named_id, naming.member_id) = (named.claim_id, named.member_id)
    where naming.claim_key != named.claim_key or named.original_on <= naming.known_on
    union all
    select naming.claim_key, naming.named_id, named.claim_key as named_key, 2
    from naming inner join first_of_visit as named
        on
            (naming.named_id, naming.provider_id, naming.from_date, naming.to_date)
            = (named.claim_id, named.provider_id, named.from_date, named.to_date)
    where
        naming.member_id != named.member_id and naming.action in ('replacement', 'void')
        -- Two members' corrections that arrive together under one id do not correct each other.
        and (naming.named_id != naming.claim_id or named.action = 'original' or named.known_on < naming.known_on)
    union all
    select naming.claim_key, naming.named_id, named.claim_key as named_key, 3
    from naming inner join first_of_id as named on naming.named_id = named.claim_id and naming.is_fill = named.is_fill
    where naming.member_id is null and coalesce(named.shared_on > greatest(naming.known_on, named.known_on), true)
),

chosen as (
    select distinct on (naming.claim_key, naming.named_id)
        naming.*,
        fitting.named_key,
        named.member_id as named_member_id,
        greatest(naming.known_on, named.known_on) as linked_on,
        nullif(naming.from_date, named.from_date) as other_date
    from fitting
    inner join naming on (fitting.claim_key, fitting.named_id) = (naming.claim_key, naming.named_id)
    inner join named on fitting.named_key = named.claim_key
    where naming.is_fill = named.is_fill and coalesce(naming.sender = named.sender, true)
    order by
        naming.claim_key, naming.named_id, linked_on, fitting.choice, naming.from_date != named.from_date,
        fitting.named_key
),

counted as (
    select *, count(*) filter (where is_new_date) over (partition by named_key order by linked_on) as other_dates
    from (
        select
            *,
            other_date is not null and row_number() over (partition by named_key, other_date order by linked_on) = 1
                as is_new_date
        from chosen
        where claim_key != named_key
    ) as marked
)

select distinct on (claim_key) * from counted
where other_date is null or other_dates <= 2
order by claim_key, linked_on, dated_on, named_id;
analyze link;

-- Of two claims that name each other on one day, the later is the replacement.
delete from link
using link as back
where
    (link.named_key, link.claim_key, link.linked_on) = (back.claim_key, back.named_key, back.linked_on)
    and (link.dated_on, link.claim_id, link.claim_key) < (back.dated_on, back.claim_id, back.claim_key);
create index on link (named_key);
