-- Records the acceptance of a delivery, if it has a loaded file at or under the path.
insert into ledger.acceptance (source, delivered_on, path, contents, who, why)
select :source, cast(:delivered_on as date), :path, array_agg(content), :who, :why
from ledger.file
where source = :source and status = 'loaded' and delivered_on is not distinct from :delivered_on
having bool_or(:path = '' or starts_with(concat_ws('/', path, nullif(part, '')) || '/', :path || '/'));
