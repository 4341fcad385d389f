-- One row for each guarded roster and measure: the figure before it, and after what it removes or doubles.
-- Member-months count within its period. A roster that is complete, or that gives a tenth of the members another
-- month, is also held against the members enrolled before. A member doubles if only leading zeros tell two ids apart.
with period as (
    select period.* from roster_period as period
    inner join guarded on period.delivered_on is not distinct from guarded.delivered_on
),

member as (
    select
        period.delivered_on, period.is_full, period.is_monthly,
        core.months(earlier.enrolment, period.first_day, period.last_day) as months,
        case
            when earlier.replaced_on = period.delivered_on
                then core.months(earlier.enrolment - coalesce(later.enrolment, '{}'), period.first_day, period.last_day)
        end as months_lost,
        earlier.enrolment && daterange(period.lacking_from - 1, greatest(period.lacking_from, period.last_day), '[]')
        and earlier.death_date is null as was_enrolled,
        coalesce(later.enrolment, earlier.enrolment) && daterange(period.lacking_from, null) as is_enrolled
    from period
    inner join core.member as earlier
        on period.delivered_on > earlier.known_on and coalesce(period.delivered_on <= earlier.replaced_on, true)
    left join core.member as later
        on (earlier.source, earlier.member_id, period.delivered_on) = (later.source, later.member_id, later.known_on)
    where earlier.source = :source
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

first_listed as (
    select member.member_id, min(file.precedence) as precedence, min(file.known_on) as known_on
    from core.member as member
    inner join build_file as file on member.file_id = file.file_id
    where member.source = :source and member.enrolment is not null and exists (select 1 from period)
    group by member.member_id
),

listed as (
    select known_on, precedence > min(precedence) over (partition by ltrim(member_id, '0')) as is_twin from first_listed
),

twin as (
    select known_on, count(*) filter (where is_twin) as twins, sum(count(*)) over (order by known_on) as members
    from listed
    group by known_on
)

select delivered_on, 'member-months' as measure, months as before, months - months_lost as after, shortened as affected
from total
where shortened > :stated_floor
union all
select delivered_on, 'members', members, members_left, members - members_left from total
where is_full or (is_monthly and members_left >= members / 10.0)
union all
select guarded.delivered_on, 'members', twin.members - twin.twins, twin.members, twin.twins
from twin
inner join guarded on twin.known_on = guarded.known_on;
