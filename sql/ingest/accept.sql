-- Records the acceptance of a delivery, if it has a loaded file at or under the path.
-- While a check on its loaded rows blocks it, nobody has seen what the guard would say.
insert into ledger.acceptance (source, delivered_on, path, contents, who, why, covers_guard)
select
    :source,
    cast(:delivered_on as date),
    :path,
    array_agg(file.content),
    :who,
    :why,
    not exists (
        select 1 from ledger.check_result as result
        where
            (result.source, result.stage, result.severity, result.passed) = (:source, 'loaded', 'block', false)
            and result.dated_on is not distinct from :delivered_on
    )
from ledger.file as file
where file.source = :source and file.status = 'loaded' and file.delivered_on is not distinct from :delivered_on
having bool_or(:path = '' or starts_with(concat_ws('/', file.path, nullif(file.part, '')) || '/', :path || '/'));
