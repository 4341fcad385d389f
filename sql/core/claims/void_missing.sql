-- A full resend voids each claim that it lacks within its range of service dates. It does not lack a claim that
-- one of its rejected lines belongs to or replaces.
insert into statement (delivered_on, dated_on, file_id, action, claim_id)
with standing as (
    select
        claim_id, file_id, action, from_date, to_date, delivered_on,
        lead(delivered_on) over (partition by claim_id order by delivered_on) as next_on
    from statement
    where exists (select 1 from core.plan_resend)
),

spared as (
    select file.delivered_on, unnest(array[bad.unit, bad.link]) as claim_id
    from ledger.live_file as file
    inner join ledger.rejected_row as bad on file.file_id = bad.file_id
    where file.raw_table = 'medical_claim'
)

select resend.delivered_on, date '0001-01-01', standing.file_id, 'void', standing.claim_id
from standing
inner join core.plan_resend as resend
    on
        standing.delivered_on < resend.delivered_on
        and (standing.next_on is null or standing.next_on > resend.delivered_on)
        and standing.from_date >= resend.first_start
        and standing.to_date between resend.first_end and resend.last_end
where
    standing.action != 'void'
    and not exists (
        select 1 from spared
        where spared.delivered_on = resend.delivered_on and spared.claim_id = standing.claim_id
    );
