-- One row for each time that a delivery was let through the guard.
create or replace view reporting.acceptance as
select source, delivered_on, path, who, why, recorded_at from ledger.acceptance;

select scores.describe(
    'reporting.acceptance', 'One row for each delivery that someone let through with `claimwatch accept`.',
    'source', 'The family of files.',
    'delivered_on', 'The date of its delivery folder; empty for history.',
    'path', 'The file or folder that was named, under the source''s folder.',
    'who', 'Who accepted it.',
    'why', 'The reason that they gave.',
    'recorded_at', 'When it was accepted.'
);
