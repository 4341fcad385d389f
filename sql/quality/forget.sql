-- Drops the results that a new run of a suite replaces. A delivery's suite is replaced whole.
delete from ledger.check_result
where
    (source, stage) = (:source, :stage)
    and dated_on is not distinct from :dated_on
    and (stage in ('loaded', 'aggregated') or subject = any(:subjects));
