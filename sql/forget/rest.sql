-- What names the members, or their claims, in some other way.
with decisions as (
    delete from scores.review
    where
        source = :source
        and (
            (subject = 'member' and subject_id = any(:members))
            or (subject, subject_id, claim_version) in (select 'claim', claim_id, claim_version from forgotten_claim)
        )
    returning 1
),

-- Release 0.1 stored these without the member.
hits as (
    delete from scores.claim_rule_hit
    where
        member_id is null and claim_id in (select forgotten_claim.claim_id from forgotten_claim)
        and series_id in (select series.series_id from scores.series as series where series.source = :source)
    returning 1
),

-- Their claim may have replaced another member's.
links as (
    delete from core.claim_chain
    where source = :source and claim_key in (select forgotten_claim.claim_key from forgotten_claim)
),

-- What was just taken off the daily counts would show their dates, so it is summed with the rest.
old_counts as (
    delete from core.daily_count
    where source = :source
    returning *
),

new_counts as (
    insert into core.daily_count (source, measure, day, known_on, change)
    select source, measure, day, known_on, sum(change) from old_counts
    where exists (select 1 from core.news as news where news.source = :source)
    group by source, measure, day, known_on
    having sum(change) != 0
),

-- So that the next run scores everyone again, and closes the gaps in ranks and totals.
drafts as (
    update scores.draft set inputs = 'forgotten ' || draft_id
    where source = :source
),

series as (
    update scores.series set last_edition_id = null
    where source = :source
),

scoring as (
    delete from scores.scoring
    where source = :source
),

shards as (
    delete from core.build_shard
    where source = :source
),

counts as (
    delete from core.build_count
    where source = :source
)

select (select count(*) from decisions) + (select count(*) from hits);
