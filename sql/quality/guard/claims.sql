-- One row for each guarded delivery and measure of claims or fills within its range of service dates: the figure
-- before it, and after what it removes or doubles. Claims that a full resend lacks count whatever it adds; voids,
-- reversals and replacements count net of new claims. A claim doubles if another file has it under other ids, or if
-- its payment does.
with period as (
    select
        guarded.delivered_on, guarded.known_on, case when line.is_fill then 'fills' else 'claims' end as kind,
        min(line.from_date) as first_day, max(line.from_date) as last_day
    from delivered_line as line
    inner join guarded on coalesce(line.delivered_on, date '0001-01-01') = guarded.known_on
    where line.is_new
    group by guarded.delivered_on, guarded.known_on, line.is_fill
),

version as not materialized (
    select claim.*, file.known_on as delivery, file.precedence
    from core.claim_or_fill as claim
    inner join build_file as file on claim.file_id = file.file_id
    where claim.source = :source
),

-- Nothing is ended in a delivery that only adds.
change as (
    select
        bound.day as known_on, version.kind, version.claim_key,
        sum(version.paid_amount) filter (where bound.is_end) as old_paid,
        sum(version.paid_amount) filter (where not bound.is_end) as new_paid,
        bool_or(bound.is_end and (version.claim_key, bound.day) in (
            select lacked.claim_key, lacked.known_on from lacked
            except
            select ending.claim_key, ending.ended_on from ending
        )) as is_lacked
    from version
    cross join lateral ( -- noqa: ST05
        values (version.replaced_on, true), (version.known_on, false)
    ) as bound (day, is_end)
    where
        bound.day in (
            select ended.replaced_on
            from version as ended
            inner join guarded on ended.replaced_on = guarded.delivered_on
        )
    group by bound.day, version.kind, version.claim_key
),

counted as (
    select
        known_on, kind,
        count(old_paid) - count(new_paid) as fewer_claims,
        coalesce(sum(old_paid), 0) - coalesce(sum(new_paid), 0) as fewer_dollars,
        count(*) filter (where is_lacked) as lacked_claims,
        coalesce(sum(old_paid) filter (where is_lacked), 0) as lacked_dollars,
        count(*) filter (where new_paid is null) as ended,
        count(*) filter (where coalesce(new_paid, 0) < old_paid) as lowered,
        count(*) filter (where old_paid > 0 and new_paid >= 1.9 * old_paid) as raised,
        sum(new_paid - old_paid) filter (where old_paid > 0 and new_paid >= 1.9 * old_paid) as raised_dollars
    from change
    group by known_on, kind
),

changed as (
    select
        known_on, kind, fewer_claims, fewer_dollars, ended, lowered, raised,
        greatest(
            case when ended > :stated_floor then fewer_claims end,
            case when lacked_claims > :floor then lacked_claims end,
            0
        ) as removed_claims,
        greatest(
            case when lowered > :stated_floor then fewer_dollars end,
            case when lacked_claims > :floor then lacked_dollars end,
            0
        ) as removed_dollars,
        case when raised > :stated_floor then raised_dollars end as raised_dollars
    from counted
),

standing as (
    select likeness, min(precedence) as precedence from version
    where replaced_on is null and paid_amount > 0
    group by likeness
    having min(precedence) < max(precedence)
),

twin as (
    select version.delivery as known_on, version.kind, count(*) as claims, sum(version.paid_amount) as dollars
    from version
    inner join standing on version.likeness = standing.likeness and version.precedence > standing.precedence
    inner join build_file as file on version.file_id = file.file_id
    where version.replaced_on is null and file.is_new
    group by version.delivery, version.kind
),

total as (
    select
        period.delivered_on, period.kind, count(version.claim_key) as claims,
        coalesce(sum(version.paid_amount), 0) as dollars, changed, twin
    from period
    left join changed on (period.known_on, period.kind) = (changed.known_on, changed.kind)
    left join twin on (period.known_on, period.kind) = (twin.known_on, twin.kind)
    left join version
        on
            period.kind = version.kind and version.from_date between period.first_day and period.last_day
            and version.known_on <= coalesce(period.delivered_on, 'infinity')
            and coalesce(version.replaced_on > coalesce(period.delivered_on, 'infinity'), true)
    where greatest(changed.ended, changed.lowered, coalesce(changed.raised, 0) + coalesce(twin.claims, 0)) > :floor
    group by period.delivered_on, period.kind, changed, twin
)

select total.delivered_on, figure.*
from total
cross join
    lateral ( -- noqa: ST05
        values
        (
            kind, claims + (changed).fewer_claims,
            claims + (changed).fewer_claims - (changed).removed_claims, (changed).ended
        ),
        (
            'dollars of ' || kind, dollars + (changed).fewer_dollars,
            dollars + (changed).fewer_dollars - (changed).removed_dollars, (changed).lowered
        ),
        (kind, claims - (twin).claims, claims, (twin).claims),
        (
            'dollars of ' || kind,
            dollars - coalesce((twin).dollars, 0) - coalesce((changed).raised_dollars, 0),
            dollars,
            coalesce((twin).claims, 0) + coalesce((changed).raised, 0)
        )
    ) as figure (measure, before, after, affected)
where figure.affected is not null;
