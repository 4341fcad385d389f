-- One row for each guarded delivery and measure of claims or fills within its range of service dates: the figure
-- before it, and after what it removes or doubles. Claims that a full resend lacks count whatever it adds; voids,
-- reversals and replacements count net of new claims. A claim doubles if its payment does, or if an earlier file has
-- it under another id, or under its ids with other leading zeros.
with period as (
    select
        guarded.delivered_on, guarded.known_on, case when line.is_fill then 'fills' else 'claims' end as kind,
        min(line.from_date) as first_day, max(line.from_date) as last_day
    from new_line as line
    inner join guarded on coalesce(line.delivered_on, date '0001-01-01') = guarded.known_on
    group by guarded.delivered_on, guarded.known_on, line.is_fill
),

ended as (
    select claim.replaced_on as known_on, claim.kind, claim.claim_key, sum(claim.paid_amount) as paid_amount
    from version_built as claim
    where claim.replaced_on = any(array(select guarded.delivered_on from guarded))
    group by claim.replaced_on, claim.kind, claim.claim_key
),

-- A delivery that ends nothing only adds.
begun as (
    select claim.known_on, claim.kind, claim.claim_key, sum(claim.paid_amount) as paid_amount
    from version_built as claim
    where claim.known_on = any(array(select distinct ended.known_on from ended))
    group by claim.known_on, claim.kind, claim.claim_key
),

unexplained as (
    select lacked.claim_key, lacked.known_on, true as is_lacked
    from core.build_count as stored, jsonb_to_record(stored.counts) as lacked (claim_key bigint, known_on date)
    where stored.source = :source and stored.kind = 'lacked'
),

change as (
    select known_on, kind, ended.paid_amount as old_paid, begun.paid_amount as new_paid, unexplained.is_lacked
    from ended
    full join begun using (known_on, kind, claim_key) -- noqa: ST07
    left join unexplained using (known_on, claim_key) -- noqa: ST07
),

counted as (
    select
        known_on, kind,
        count(old_paid) - count(new_paid) as fewer_claims,
        coalesce(sum(old_paid), 0) - coalesce(sum(new_paid), 0) as fewer_dollars,
        case when count(is_lacked) > :floor then count(is_lacked) end as lacked_claims,
        case when count(is_lacked) > :floor then sum(old_paid) filter (where is_lacked) end as lacked_dollars,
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
        greatest(case when ended > :stated_floor then fewer_claims end, lacked_claims) as removed_claims,
        greatest(case when lowered > :stated_floor then fewer_dollars end, lacked_dollars) as removed_dollars,
        case when raised > :stated_floor then raised_dollars end as raised_dollars
    from counted
),

arrived as (
    select claim.member_id, claim.from_date
    from version_built as claim
    inner join build_file as file on claim.file_id = file.file_id
    where
        file.is_new and claim.replaced_on is null and claim.paid_amount > 0
        and (select count(*) > count(distinct other.raw_table) from build_file as other)
),

same_day as (
    select claim.*, ltrim(claim.member_id, '0') as member, case when file.is_new then file.precedence else 0 end as nth
    from core.claim_or_fill as claim
    inner join build_file as file on claim.file_id = file.file_id
    where
        claim.source = :source and claim.replaced_on is null and exists (select 1 from arrived)
        and claim.member_id = any(array(
            select news.member_id from core.news as news
            where news.source = :source and ltrim(news.member_id, '0') in (select ltrim(member_id, '0') from arrived)
        ))
        and (ltrim(claim.member_id, '0'), claim.from_date)
        in (select ltrim(arrived.member_id, '0'), arrived.from_date from arrived)
),

compared as (
    select
        kind, file_id, paid_amount,
        nth > least(
            min(nth) over (partition by member, from_date, kind, to_date, paid_amount, services, principal_diagnosis),
            min(nth) over (partition by member, from_date, kind, ltrim(claim_id, '0'), lower(data_source))
        ) as is_twin
    from same_day
),

twin as (
    select file.known_on, compared.kind, count(*) as claims, sum(compared.paid_amount) as dollars
    from compared
    inner join build_file as file on compared.file_id = file.file_id
    where compared.is_twin and compared.paid_amount > 0
    group by file.known_on, compared.kind
),

doubtful as (
    select
        period.*, changed.fewer_claims, changed.fewer_dollars, changed.removed_claims, changed.removed_dollars,
        changed.ended, changed.lowered, twin.claims as twins,
        coalesce(changed.raised, 0) + coalesce(twin.claims, 0) as doubled,
        coalesce(changed.raised_dollars, 0) + coalesce(twin.dollars, 0) as doubled_dollars
    from period
    left join changed on (period.known_on, period.kind) = (changed.known_on, changed.kind)
    left join twin on (period.known_on, period.kind) = (twin.known_on, twin.kind)
    where greatest(changed.removed_claims, changed.removed_dollars, changed.raised_dollars) > 0 or twin.claims > :floor
),

standing as (
    select doubtful.known_on, doubtful.kind, count(claim.kind) as claims, coalesce(sum(claim.paid_amount), 0) as dollars
    from doubtful
    left join core.claim_or_fill as claim
        on
            (claim.source, claim.kind) = (:source, doubtful.kind)
            and claim.from_date between doubtful.first_day and doubtful.last_day
            and core.in_force(claim.known_on, claim.replaced_on, coalesce(doubtful.delivered_on, 'infinity'))
    group by doubtful.known_on, doubtful.kind
),

total as (
    select * from doubtful inner join standing using (known_on, kind) -- noqa: ST07
)

select
    delivered_on, kind as measure, claims + fewer_claims as before, claims + fewer_claims - removed_claims as after,
    ended as affected
from total
where removed_claims > 0
union all
select delivered_on, 'dollars of ' || kind, dollars + fewer_dollars, dollars + fewer_dollars - removed_dollars, lowered
from total
where removed_dollars > 0
union all
select delivered_on, kind, claims - twins, claims, twins from total
where twins > 0
union all
select delivered_on, 'dollars of ' || kind, dollars - doubled_dollars, dollars, doubled from total;
