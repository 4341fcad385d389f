-- One statement for each member and day with news of them. The newest cell that is not blank says who they are, so a
-- blank erases nothing; only a death flag of no takes a death back. Death ends enrolment. Its date is the roster's,
-- else a claim's. With only a flag it is the end of the span or, if that is open, the day of the delivery; in history,
-- of the member's last service. A flag that is sent again keeps its date.
create temporary table member_statement on commit drop as
with last_service as (
    select claim.member_id, max(claim.to_date) as served_on
    from claim_to_build as claim
    inner join build_file as file on claim.file_id = file.file_id
    where
        file.delivered_on is null
        and claim.member_id in (select span.member_id from span_to_build as span where span.is_dead)
    group by claim.member_id
),

stated as (
    select
        span.member_id, span.known_on, span.file_id, span.attributes, span.from_date, span.precedence, span.record,
        span.death_date is not null or coalesce(span.is_dead, false) as tells_of_death,
        case when not span.is_dead then jsonb_build_object('death_date', null, 'flagged_on', null) else '{}' end
        || jsonb_strip_nulls(jsonb_build_object(
            'plan_member_id', span.plan_member_id, 'sex', span.sex, 'race', span.race, 'birth_date', span.birth_date,
            'dual_status', span.dual_status, 'in_hospice', span.in_hospice, 'death_date', span.death_date,
            'flagged_on', case
                when span.is_dead is not true then null
                when span.to_date <= span.received_on then span.to_date
                else coalesce(span.delivered_on, greatest(last_service.served_on, span.from_date))
            end
        )) as facts
    from span_to_build as span
    left join last_service on span.member_id = last_service.member_id
),

roster as (
    select
        member_id, known_on, max(file_id) as file_id,
        core.merged(facts order by tells_of_death, from_date, precedence, record) as facts,
        core.merged(attributes order by from_date, precedence, record) as attributes
    from stated
    group by member_id, known_on
),

news as (
    select
        member_id, known_on, file_id,
        case
            when facts ->> 'flagged_on' is not null and core.merged(facts) over earlier ->> 'flagged_on' is not null
                then facts - 'flagged_on'
            else facts
        end as facts,
        attributes
    from roster
    window earlier as (partition by member_id order by known_on rows between unbounded preceding and 1 preceding)
    union all
    select member_id, known_on, 0, jsonb_build_object('enrolment', enrolment, 'plans', plans), null from enrolment
    union all
    select member_id, known_on, file_id, jsonb_build_object('died_on', died_on, 'hospice_until', hospice_until), null
    from told_by_claims
),

so_far as (
    select distinct on (member_id, known_on)
        member_id, known_on,
        max(file_id) over member as file_id,
        core.merged(facts) over member as facts,
        core.merged(attributes) over member as attributes
    from news
    window member as (partition by member_id order by known_on)
)

select
    so_far.file_id,
    so_far.known_on as delivered_on,
    0 as precedence,
    date '0001-01-01' as dated_on,
    so_far.member_id,
    fact.plan_member_id,
    fact.sex,
    fact.race,
    fact.birth_date,
    death.day as death_date,
    death.day as last_alive_on,
    fact.enrolment * datemultirange(daterange(null, death.day, '[]')) as enrolment,
    fact.plans,
    fact.dual_status,
    case when fact.in_hospice then date '9999-12-31' else fact.hospice_until end as hospice_until,
    so_far.attributes
from so_far
cross join
    lateral jsonb_to_record(so_far.facts)
        as fact (
            plan_member_id text,
            sex text,
            race text,
            birth_date date,
            dual_status text,
            in_hospice boolean,
            death_date date,
            flagged_on date, died_on date, hospice_until date, enrolment datemultirange, plans jsonb
        )
cross join lateral (select coalesce(fact.death_date, fact.died_on, fact.flagged_on) as day) as death; -- noqa: ST05
