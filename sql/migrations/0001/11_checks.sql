-- One row for each check of each delivery, training set or draft. Counts only.
create table ledger.check_result (
    source text not null,
    stage text not null check (stage in ('loaded', 'features', 'scores')),
    dated_on date, -- the delivery's date (null for history), else the as-of date
    inputs text not null, -- a digest of what was checked
    subject text not null,
    check_name text not null,
    severity text not null check (severity in ('warning', 'block')),
    passed boolean not null,
    rows_checked bigint not null,
    observed bigint not null,
    checked_at timestamptz not null default now()
);
create index on ledger.check_result (source, stage, dated_on);
