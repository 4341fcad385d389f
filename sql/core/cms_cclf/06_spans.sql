-- One row for each span of each member whom a delivery lists, with all the enrolment that is known by then.
-- A list enrols its members for its month, and for any month since the list before. Claims that come with a member are
-- history, so it also enrols a new member for the 36 months before and from their first claim, and one who returns
-- from the first claim that was held back meanwhile; but nobody before their entitlement.
create temporary table cclf_span on commit drop as
with served as (
    select member_id, known_on, core.month_of(min(from_date)) as first_month from cclf_line
    group by member_id, known_on
),

-- Without the history, 36 months would be member-months with no claims. It begins when a tenth have had a claim.
history as (
    select
        delivery.known_on,
        min(percentile_disc(0.1) within group (order by served.first_month)) over (order by delivery.known_on)
            as first_month
    from (select distinct known_on from build_file) as delivery -- noqa: ST05
    left join served on delivery.known_on = served.known_on
    group by delivery.known_on
),

listing as (
    select distinct on (member_id, known_on, month)
        *,
        bool_or(hospice_from <= made_on and coalesce(hospice_to >= made_on, true)) over same is true as in_hospice,
        max(death_date) over (partition by member_id, known_on) as died_on,
        min(month) over (partition by member_id order by known_on) as first_month,
        known_on = min(known_on) over (partition by member_id) as is_new,
        max(month) over (
            partition by member_id order by known_on, month groups between unbounded preceding and 1 preceding
        ) as last_month
    from cclf_listed
    window same as (partition by member_id, known_on, month)
    order by member_id asc, known_on asc, month asc, made_on desc, precedence desc, record desc
),

held_back as (
    select listing.member_id, listing.known_on, listing.month, core.month_of(min(line.from_date)) as first_month
    from listing
    inner join cclf_line as line on listing.member_id = line.member_id and listing.known_on = line.known_on
    where
        listing.last_month < listing.previous_month
        and line.from_date > core.month_end(listing.last_month) and line.paid_date < listing.previous_month
    group by listing.member_id, listing.known_on, listing.month
),

enrolled as (
    select distinct on (listing.member_id, listing.known_on)
        listing.*,
        core.united(datemultirange(
            daterange(least(listing.first_month, greatest(start.entitled, start.history)), listing.first_month),
            daterange(least(listing.month, greatest(start.entitled, start.listed)), core.month_end(listing.month) + 1)
        )) over (partition by listing.member_id order by listing.known_on) as spans
    from listing
    left join served on listing.member_id = served.member_id and listing.known_on = served.known_on
    left join held_back
        on
            (listing.member_id, listing.known_on, listing.month)
            = (held_back.member_id, held_back.known_on, held_back.month)
    inner join history on listing.known_on = history.known_on
    cross join
        lateral ( -- noqa: ST05
            select
                core.month_of(least(listing.part_a_from, listing.part_b_from)) as entitled,
                least(listing.month, core.month_end(listing.previous_month) + 1, held_back.first_month) as listed,
                least(listing.first_month, served.first_month, case
                    when listing.is_new and history.first_month is not null
                        then greatest(cast(listing.first_month - interval '36 months' as date), history.first_month)
                end) as history
        ) as start
    order by listing.member_id asc, listing.known_on asc, listing.month desc
)

select
    enrolled.file_id, enrolled.record, enrolled.member_id, enrolled.birth_date, enrolled.in_hospice,
    core.medicare_dual_status(enrolled.dual_status) as dual_status,
    enrolled.mbi as plan_member_id,
    enrolled.died_on as death_date,
    core.medicare_sex(enrolled.sex) as sex,
    core.medicare_race(enrolled.race) as race,
    lower(span.days) as from_date,
    upper(span.days) - 1 as to_date
from enrolled
cross join lateral unnest(enrolled.spans) as span (days);

-- A member who turns out to be another was never enrolled: a span that ends before it starts takes back all after it.
insert into cclf_span (file_id, record, member_id, from_date, to_date)
select file_id, 0 as record, former_id, date '1966-07-01' as from_date, date '1966-06-30' as to_date from cclf_merger;
analyze cclf_span;
