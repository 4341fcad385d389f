-- One row: a source's flags, the dollars at stake in its queue, and those confirmed and recovered.
with flags as (
    select count(*) as flagged, count(decision.decision) as decided
    from scores.current as edition
    inner join scores.claim as claim
        on edition.series_id = claim.series_id and scores.is_in(edition.edition_id, claim.added_in, claim.removed_in)
    left join scores.decision as decision
        on
            (decision.source, decision.subject, decision.subject_id, decision.claim_version)
            = (:source, 'claim', claim.claim_id, claim.claim_version)
    where edition.source = :source and claim.is_flagged
),

queue as (
    select count(*) as queued, coalesce(sum(amount_at_stake), 0) as at_stake from scores.open_flag
    where source = :source
),

recovery as (
    select coalesce(sum(identified_amount), 0) as identified, coalesce(sum(recovered_amount), 0) as recovered
    from reporting.recovery
    where source = :source
)

select flags.*, queue.*, recovery.* from flags cross join queue cross join recovery;
