-- Drops the verdicts on deliveries, up to a date, that no longer have a file in use.
delete from ledger.check_result
where (source, stage) = (:source, 'loaded') and coalesce(dated_on <= :as_of, true) and inputs != all(:inputs);
