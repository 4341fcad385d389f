-- One row for each version of each file. Rows read are those loaded plus those rejected, and so are dollars.
create or replace view reporting.load_audit as
with newest as (
    select source, max(as_of) as as_of from scores.publication
    where not is_superseded
    group by source
),

published as (
    select claim.file_id, count(*) as claims, sum(claim.paid_amount) as amount
    from newest
    -- Not core.claims(): a function runs with the rights of the reader, who has none on core.
    inner join core.claim as claim
        on
            newest.source = claim.source
            and newest.as_of >= claim.known_on
            and (claim.replaced_on is null or newest.as_of < claim.replaced_on)
    group by claim.file_id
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
    file.amount_loaded - coalesce(published.amount, 0) as dollars_not_live,
    case
        when file.raw_table is null and file.status = 'loaded' and file.delivered_on in (
            select resend.delivered_on from core.plan_resend as resend
            where resend.first_start is null
        ) then file.message || ' It voids nothing, because a rejected line cannot be traced to its claim.'
        else file.message
    end as message,
    file.file_id,
    file.recorded_at
from ledger.file as file
left join published on file.file_id = published.file_id;

comment on view reporting.load_audit is
'One row for each version of each inbox file, with what became of its rows and dollars.';
comment on column reporting.load_audit.source is 'The family of files that it belongs to.';
comment on column reporting.load_audit.file is 'Its path under the source''s folder, and its name inside any archive.';
comment on column reporting.load_audit.delivered_on is 'The date of its delivery folder; empty for history.';
comment on column reporting.load_audit.status is
'Loaded, blocked, skipped as a copy, ignored, superseded by a later version, withdrawn, or removed before it loaded.';
comment on column reporting.load_audit.rows_read is 'Rows loaded plus rows rejected.';
comment on column reporting.load_audit.rows_loaded is 'Rows that were stored.';
comment on column reporting.load_audit.rows_rejected is 'Bad rows, and the other lines of their claims.';
comment on column reporting.load_audit.rows_skipped is 'Notes of a category that is not stored; not counted as read.';
comment on column reporting.load_audit.dollars_read is 'Dollars loaded plus dollars rejected; only for claim files.';
comment on column reporting.load_audit.dollars_loaded is 'The amounts paid on the loaded rows.';
comment on column reporting.load_audit.dollars_rejected is 'The amounts paid on rejected rows, where readable.';
comment on column reporting.load_audit.claims_published is
'Claims whose version on the newest published date came from this file.';
comment on column reporting.load_audit.dollars_published is
'The amounts paid on those claims. Over a source''s files it adds up to paid_amount in claim_anomaly.';
comment on column reporting.load_audit.dollars_not_live is
'Dollars loaded less dollars published: replaced, voided, repeated, not yet known, or counted under another file.';
comment on column reporting.load_audit.message is 'Why it was blocked, skipped or ignored, or why rows were rejected.';
comment on column reporting.load_audit.file_id is 'Identifies this version of the file, as in ledger.rejected_row.';
comment on column reporting.load_audit.recorded_at is 'When it was read.';
