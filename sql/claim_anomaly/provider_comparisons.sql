-- One row for each provider in the last comparison with peers.
select provider_id, specialty, reasons, amount_at_stake from scores.provider_comparison
where series_id = :series_id and removed_in is null;
