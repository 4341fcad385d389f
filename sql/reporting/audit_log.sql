-- One row for each export of member-level rows, and for each erasure.
create or replace view reporting.audit_log as
select audit_id, action, subject, source, row_count, path, who, recorded_at from ledger.audit;

select scores.describe(
    'reporting.audit_log', 'One row for each export, saved report and erased member. It names no member.',
    'audit_id', 'Rises with each entry.',
    'action', 'export, report or forget.',
    'subject', 'The worklist that was exported; with ids or without ids for a report; a member for an erasure.',
    'source', 'The family of files, if only one was concerned.',
    'row_count', 'The rows that were written or deleted.',
    'path', 'The file that was written.',
    'who', 'The login that ran the command.',
    'recorded_at', 'When.'
);
