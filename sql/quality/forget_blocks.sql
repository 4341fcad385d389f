-- Drops the verdicts that blocked a stage, up to a date on which it has been judged again.
delete from ledger.check_result
where (source, stage, severity) = (:source, :stage, 'block') and not passed and coalesce(dated_on <= :as_of, true);
