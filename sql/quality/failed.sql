-- One phrase for each blocking check that failed on these inputs.
select distinct format('%s %s (found %s)', subject, check_name, observed) as failure
from ledger.check_result
where (source, stage, severity) = (:source, :stage, 'block') and inputs = any(:inputs) and not passed
order by failure;
