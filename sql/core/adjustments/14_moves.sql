-- A hospital's rehabilitation, psychiatric and long-term units often bill as acute care does. An admission is in such a
-- setting if the member was discharged to one that day, or the day before and this is no emergency. So are the
-- interim bills that continue it. That holds from when the claims are known until one changes.
create temporary table admission on commit drop as
with mover as (
    select member_id from statement
    where claim_type = 'inpatient' and core.setting_of(discharged_to) is not null
),

last_of_day as (
    select distinct on (claim_key, delivered_on) * from statement
    where
        claim_key in (
            select stay.claim_key from statement as stay
            where stay.claim_type = 'inpatient' and stay.member_id in (select mover.member_id from mover)
        )
    order by claim_key asc, delivered_on asc, dated_on desc, is_void desc
)

select *, daterange(delivered_on, lead(delivered_on) over (partition by claim_key order by delivered_on)) as in_force
from last_of_day;
analyze admission;

create temporary table moved_admission on commit drop as
with recursive discharge as (
    select member_id, to_date, discharged_to, range_agg(in_force) as in_force from admission
    where claim_type = 'inpatient' and core.setting_of(discharged_to) is not null
    group by member_id, to_date, discharged_to
),

moves as (
    select
        later.claim_key, later.delivered_on, later.member_id, later.provider_id, later.to_date, later.discharged_to,
        core.setting_of(discharge.discharged_to) as care_setting,
        unnest(discharge.in_force * datemultirange(later.in_force)) as in_force
    from discharge
    cross join unnest(array[0, 1]) as wait (days)
    inner join admission as later
        on (discharge.member_id, discharge.to_date + wait.days) = (later.member_id, later.from_date)
    where
        later.care_setting = 'acute inpatient' and later.discharged_to is distinct from discharge.discharged_to
        and (wait.days = 0 or later.admission_type is distinct from 'emergency')
    union
    select
        later.claim_key, later.delivered_on, later.member_id, later.provider_id, later.to_date, later.discharged_to,
        moves.care_setting, moves.in_force * later.in_force
    from moves
    cross join unnest(array[0, 1]) as wait (days)
    inner join admission as later
        on
            (moves.member_id, moves.provider_id, moves.to_date + wait.days)
            = (later.member_id, later.provider_id, later.from_date)
    where
        moves.discharged_to = 'still in hospital' and later.care_setting = 'acute inpatient'
        and moves.in_force && later.in_force
),

change as (
    select distinct moves.claim_key, moves.delivered_on, bound.day
    from moves
    cross join lateral (values (lower(moves.in_force)), (upper(moves.in_force))) as bound (day) -- noqa: ST05
)

select
    admission.claim_key, admission.delivered_on, change.day,
    coalesce(min(moves.care_setting), 'acute inpatient') as care_setting
from change
inner join admission on (change.claim_key, change.delivered_on) = (admission.claim_key, admission.delivered_on)
left join moves
    on (change.claim_key, change.delivered_on) = (moves.claim_key, moves.delivered_on) and moves.in_force @> change.day
where admission.in_force @> change.day
group by admission.claim_key, admission.delivered_on, change.day;

delete from statement
using moved_admission as moved
where (statement.claim_key, statement.delivered_on) = (moved.claim_key, moved.day);

insert into statement
select (jsonb_populate_record(
    cast(null as statement),
    to_jsonb(admission) || jsonb_build_object('delivered_on', moved.day, 'care_setting', moved.care_setting)
)).*
from admission
inner join
    moved_admission as moved
    on (admission.claim_key, admission.delivered_on) = (moved.claim_key, moved.delivered_on);
