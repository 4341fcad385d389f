-- One row for each version of each file. Rows read are those loaded plus those rejected, and so are dollars.
create or replace view reporting.load_audit as
with published as (
    select file_id, count(*) as claims, sum(paid_amount) as amount from scores.newest_claim
    group by file_id
),

filled as (
    select file_id, sum(cost) as amount from scores.newest_fill
    group by file_id
)

select
    file.source,
    concat_ws('/', nullif(file.path, ''), nullif(file.part, '')) as file,
    file.delivered_on,
    file.status,
    file.rows_loaded + file.rows_rejected as rows_read,
    file.rows_loaded,
    file.rows_rejected,
    file.rows_skipped,
    file.amount_loaded + file.amount_rejected as dollars_read,
    file.amount_loaded as dollars_loaded,
    file.amount_rejected as dollars_rejected,
    case when file.amount_loaded is not null then coalesce(published.claims, 0) end as claims_published,
    case when file.amount_loaded is not null then coalesce(published.amount, 0) end as dollars_published,
    file.amount_loaded - coalesce(published.amount, 0) - coalesce(filled.amount, 0) as dollars_not_live,
    case
        when file.raw_table is null and file.status = 'loaded' and file.delivered_on in (
            select resend.delivered_on from core.resend as resend
            where resend.source = file.source and resend.first_start is null
        ) then file.message || ' It voids nothing, because a rejected line cannot be traced to its claim.'
        else file.message
    end as message,
    file.file_id,
    file.recorded_at,
    case when file.amount_loaded is not null then coalesce(filled.amount, 0) end as fill_dollars_published
from ledger.file as file
left join published on file.file_id = published.file_id
left join filled on file.file_id = filled.file_id;

select scores.describe(
    'reporting.load_audit', 'One row for each version of each inbox file, with what became of its rows and dollars.',
    'source', 'The family of files that it belongs to.',
    'file', 'Its path under the source''s folder, and its name inside any archive.',
    'delivered_on', 'The date of its delivery folder; empty for history.',
    'status',
    'Loaded, blocked, skipped as a copy, ignored, superseded by a later version, withdrawn, or '
    'removed before it loaded.',
    'rows_read', 'Rows loaded plus rows rejected.',
    'rows_loaded', 'Rows that were stored.',
    'rows_rejected', 'Bad rows, and the other lines of their claims.',
    'rows_skipped', 'Notes of a category that is not stored; not counted as read.',
    'dollars_read', 'Dollars loaded plus dollars rejected; only for claim files.',
    'dollars_loaded', 'The amounts paid on the loaded rows.',
    'dollars_rejected', 'The amounts paid on rejected rows, where readable.',
    'claims_published', 'Claims whose version on the newest published date came from this file.',
    'dollars_published',
    'The amounts paid on those claims. Over a source''s files it adds up to paid_amount in claim_anomaly.',
    'dollars_not_live',
    'Dollars loaded less dollars published: replaced, voided, repeated, not yet known, or counted under another file.',
    'message', 'Why it was blocked, skipped or ignored, or why rows were rejected.',
    'file_id', 'Identifies this version of the file, as in ledger.rejected_row.',
    'recorded_at', 'When it was read.',
    'fill_dollars_published', 'The amounts paid on its published fills. They add up to paid_amount in fill.'
);
