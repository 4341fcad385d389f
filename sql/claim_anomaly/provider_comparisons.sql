-- One row for each provider in one edition of the comparisons with peers.
select provider_id, specialty, reasons, amount_at_stake from scores.provider_comparison
where series_id = :series_id and scores.is_in(:edition_id, added_in, removed_in);
