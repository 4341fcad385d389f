-- One row for each provider and claim type among the scored claims.
select provider_id, claim_type, claims, flagged, paid_amount, excess_amount from scores.provider_total
where series_id = :series_id and claims > 0
order by provider_id, claim_type;
