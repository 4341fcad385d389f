-- One row for each new delivery and each way in which its rows can contradict the conventions in force: how many do,
-- out of how many that could, and how many would be put down to chance.
with sent as (
    select counts.*
    from core.build_count as stored,
        jsonb_to_record(stored.counts) as counts (
            delivered_on date, sender text, claim_type text, has_claim_amounts boolean, shows_pricing boolean,
            claims integer, repeating integer, repeats integer, differing integer, paid_though_denied integer
        )
    where stored.source = :source and stored.kind = 'sent'
),

priced as (
    select
        delivered_on, sender, claim_type, has_claim_amounts, sum(claims) as claims, sum(repeating) as repeating,
        sum(repeats) as repeats, sum(differing) as differing
    from sent
    where shows_pricing
    group by delivered_on, sender, claim_type, has_claim_amounts
),

changed as (
    select
        counts.delivered_on, counts.row_kind, sum(counts.lines) as lines, sum(counts.small) as small,
        sum(counts.small_in_file) as small_in_file, sum(counts.whole) as whole
    from core.build_count as stored,
        jsonb_to_record(stored.counts)
            as counts (
                delivered_on date, row_kind text, lines integer, small integer, small_in_file integer, whole integer
            )
    where stored.source = :source and stored.kind = 'sent again'
    group by counts.delivered_on, counts.row_kind
)

-- Facilities are often paid by the claim, and clinicians seldom, so a few of theirs prove nothing; nor do a few of a
-- payer whose earlier claims have lines of different amounts.
select
    delivered_on, 'repeated totals' as kind, core.claim_form(claim_type) as form, repeating as observed,
    claims as rows_checked,
    case
        when repeating <= claims * 0.3 or repeats < case when claim_type = 'professional' then 10 else 2 end then claims
        when repeating >= 5 then claims * 0.3
        when exists (
            select 1 from core.claim as claim
            inner join core.claim_line as line using (source, claim_key, known_on) -- noqa: ST07
            where
                (source, claim.claim_type) = (:source, priced.claim_type) and known_on < priced.delivered_on
                and lower(claim.data_source) is not distinct from priced.sender
            group by claim_key, known_on
            having min(nullif(line.paid_amount, 0)) < max(line.paid_amount)
        ) then claims
        else claims * 0.3
    end as allowed
from priced
where not has_claim_amounts
union all
select delivered_on, 'line amounts', core.claim_form(claim_type), differing, claims, claims * 0.05 from priced
where has_claim_amounts
union all
select
    delivered_on, 'top-ups', null, small, lines,
    case when small >= 10 or small_in_file > lines / 2.0 then lines / 2.0 else lines end
from changed
where row_kind is null
union all
select delivered_on, 'whole replacements', null, whole, lines, greatest(lines / 2.0, 2) from changed
where row_kind = 'transactions'
union all
select delivered_on, 'paid though denied', null, sum(paid_though_denied), sum(claims), greatest(sum(claims) / 2.0, 5)
from sent
group by delivered_on;
