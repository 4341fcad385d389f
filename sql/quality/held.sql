-- One sentence for each cause for which a build was undone, with the first delivery that has it.
select sentence
from (
    select distinct on (check_name) dated_on, format('%s %s (found %s).', subject, check_name, observed) as sentence
    from ledger.check_result
    where
        (source, stage, severity) = (:source, 'aggregated', 'block') and not passed
        and coalesce(dated_on, date '0001-01-01') = any(cast(:days as date[]))
    order by check_name asc, dated_on asc nulls first
) as cause
order by dated_on asc nulls first, sentence asc
limit 5;
