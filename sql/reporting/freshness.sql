-- One row for each source that has a file. A source is stale when no file has arrived for longer than its setting;
-- a dated file arrives on its folder's date and any other on the day that it was loaded.
create or replace view reporting.freshness as
with dated as (
    select
        file.source,
        file.status,
        file.delivered_on,
        cast(now() at time zone coalesce(state.time_zone, 'UTC') as date) as today,
        coalesce(file.delivered_on, cast(file.recorded_at at time zone coalesce(state.time_zone, 'UTC') as date))
            as arrived_on
    from ledger.file as file
    left join ledger.source_state as state on file.source = state.source
    where file.source != 'reference'
),

file as (
    select
        source,
        max(delivered_on) filter (where status = 'loaded') as last_delivery,
        count(*) filter (where status = 'blocked') as blocked_files,
        min(today - arrived_on) filter (where status = 'loaded' and arrived_on <= today) as quiet_days
    from dated
    group by source
)

select
    file.source,
    newest.as_of,
    newest.data_date,
    newest.published_at,
    file.last_delivery,
    file.blocked_files,
    file.quiet_days,
    state.stale_after_days,
    coalesce(file.quiet_days > state.stale_after_days, false) as is_stale,
    state.problem,
    file.source in (select synthetic.source from ledger.synthetic_source as synthetic) as is_synthetic
from file
left join ledger.source_state as state on file.source = state.source
left join lateral (
    select
        publication.as_of,
        draft.data_date,
        publication.published_at
    from scores.publication as publication
    inner join scores.draft as draft on publication.draft_id = draft.draft_id
    where publication.source = file.source and not publication.is_superseded
    order by publication.as_of desc
    limit 1
) as newest on true;

select scores.describe(
    'reporting.freshness', 'One row for each source: how fresh its scores are, and what is stopping it.',
    'source', 'The family of files, such as claims or cms_synpuf.',
    'as_of', 'The newest date that is published.',
    'data_date',
    'The as-of date, or the last date of service known by then if that is earlier. Null without a calendar.',
    'published_at', 'When that date was published.',
    'last_delivery', 'The date of the newest delivery folder with a loaded file.',
    'blocked_files', 'How many files must be mended or removed.',
    'quiet_days', 'Days from the arrival of the newest file until today.',
    'stale_after_days', 'The quiet days that the settings allow. Null when there is no limit.',
    'is_stale', 'Whether the source has been quiet for longer than that.',
    'problem', 'Why the newest run did not publish. Null when it did.',
    'is_synthetic', 'Whether the members of the source are made up, so that no figure describes real patients.'
);
