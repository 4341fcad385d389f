-- One row for each guarded roster and measure: the figure before it, and after what it removes or doubles.
-- Member-months count from its first day to the last that rosters or claims have reached. A roster that is complete,
-- or that gives a tenth of its payers' members another month, is also held against those enrolled before; the second
-- kind net of new members. A member doubles if only leading zeros tell two ids apart.
with period as (
    select
        period.*,
        greatest(period.last_day, period.reached_before, (
            select least(max(claim.to_date), period.delivered_on) - 62 from core.claim as claim
            where claim.source = :source and claim.known_on <= period.delivered_on
        )) as reached
    from roster_period as period
    inner join guarded on period.known_on = guarded.known_on
    -- Most nights' rosters change a few members, and need not be held against all the rest.
    where
        period.is_full or period.is_monthly or :stated_floor < (
            select count(*) from core.member as earlier
            inner join core.member as later
                on
                    (earlier.source, earlier.member_id, earlier.replaced_on)
                    = (later.source, later.member_id, later.known_on)
            where
                earlier.source = :source and earlier.replaced_on = period.delivered_on
                and (earlier.enrolment - coalesce(later.enrolment, '{}')) != '{}'
        )
),

others as (
    select period.known_on, span.member_id
    from period
    inner join delivered_span as span on period.known_on >= span.known_on
    where period.senders is not null and exists (select doubted.known_on from period as doubted)
    group by period.known_on, span.member_id
    having not bool_or(coalesce(span.sender = any(period.senders), true))
),

member as (
    select
        period.delivered_on, period.is_full, period.is_monthly,
        core.months(earlier.enrolment, period.first_day, period.reached) as months,
        case
            when earlier.replaced_on = period.delivered_on
                then core.months(earlier.enrolment - coalesce(later.enrolment, '{}'), period.first_day, period.reached)
        end as months_lost,
        earlier.enrolment && daterange(period.lacking_from - 1, greatest(period.lacking_from, period.last_day), '[]')
        and earlier.death_date is null and others.member_id is null as was_enrolled,
        coalesce(later.enrolment, earlier.enrolment) && daterange(period.lacking_from, null) as is_enrolled
    from period
    inner join core.member as earlier
        on period.delivered_on > earlier.known_on and coalesce(period.delivered_on <= earlier.replaced_on, true)
    left join core.member as later
        on (earlier.source, earlier.member_id, period.delivered_on) = (later.source, later.member_id, later.known_on)
    left join others on (period.known_on, earlier.member_id) = (others.known_on, others.member_id)
    where earlier.source = :source and exists (select doubted.known_on from period as doubted)
),

total as (
    select
        delivered_on, is_full, is_monthly, sum(months) as months, coalesce(sum(months_lost), 0) as months_lost,
        count(*) filter (where months_lost > 0) as shortened,
        count(*) filter (where was_enrolled) as members,
        count(*) filter (where was_enrolled and is_enrolled) as members_left
    from member
    group by delivered_on, is_full, is_monthly
),

alike as (
    select 1 from core.news
    where
        source = :source
        and ltrim(member_id, '0') in (select ltrim(changed.member_id, '0') from member_change as changed)
    group by ltrim(member_id, '0')
    having count(*) > 1
),

first_listed as (
    select member.member_id, min(file.precedence) as precedence, min(file.known_on) as known_on
    from core.member as member
    inner join build_file as file on member.file_id = file.file_id
    where
        member.source = :source
        and member.enrolment is not null
        and (exists (select 1 from period) or exists (select 1 from alike))
    group by member.member_id
),

listed as (
    select known_on, precedence > min(precedence) over (partition by ltrim(member_id, '0')) as is_twin from first_listed
),

twin as (
    select
        known_on, count(*) as joined, count(*) filter (where is_twin) as twins,
        sum(count(*)) over (order by known_on) as members
    from listed
    group by known_on
)

select delivered_on, 'member-months' as measure, months as before, months - months_lost as after, shortened as affected
from total
where shortened > :stated_floor
union all
select delivered_on, 'members', members, members_left, members - members_left from total
where is_full
union all
select
    total.delivered_on, 'members', total.members, least(total.members, total.members_left + coalesce(twin.joined, 0)),
    total.members - total.members_left
from total
left join twin on total.delivered_on = twin.known_on
where total.is_monthly and total.members_left >= total.members / 10.0
union all
select guarded.delivered_on, 'members', twin.members - twin.twins, twin.members, twin.twins
from twin
inner join guarded on twin.known_on = guarded.known_on;
