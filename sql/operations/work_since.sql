-- One row: what was done for a source since a moment, and the state of the steps that keep no time.
with loaded as (
    select count(*) as files, sum(rows_loaded) as rows, sum(rows_rejected) as rejected from ledger.file
    where source in (:source, 'reference') and status = 'loaded' and recorded_at >= :since
),

checked as (
    select count(*) as checks, count(*) filter (where not passed) as warnings from ledger.check_result
    where source = :source and checked_at >= :since
)

select
    clock_timestamp() as counted_at,
    loaded.*,
    checked.*,
    (
        select string_agg(model_id, ', ' order by model_id) from models.model
        where source = :source and trained_at >= :since
    ) as models,
    (select md5(cast(build as text)) from core.build as build where build.source = :source) as build,
    (select count(*) from scores.draft where source = :source) as drafts
from loaded
cross join checked;
