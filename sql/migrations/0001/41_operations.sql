-- One row for each source that has been run: the settings that views need, and what last stopped it.
create table ledger.source_state (
    source text primary key,
    time_zone text not null,
    stale_after_days integer,
    problem text,
    problem_as_of date
);
