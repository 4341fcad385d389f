-- The rows of a query of claims, each with its lines in one text, in the order that reporting.claim_line numbers them.
with claim as materialized (select chosen.* from (:claims) as chosen),

listed as (
    select
        line.claim_key,
        string_agg(
            concat(line.line_number, '|', line.service, '|', line.modifiers, '|', line.units, '|', line.paid_amount),
            ';' order by line.line_number, line.service, line.paid_amount, line.modifiers, line.units
        ) as lines
    from core.lines(:source, :as_of) as line
    where core.in_shard(line.member_id, :shard) and line.claim_key in (select claim.claim_key from claim)
    group by line.claim_key
)

select claim.*, listed.lines from claim
left join listed on claim.claim_key = listed.claim_key;
