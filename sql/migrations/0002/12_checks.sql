alter table ledger.check_result
add column suite text,
add column expectation text,
add column low double precision,
add column high double precision;

-- An acceptance that answers a check on the loaded rows is given before the guard has spoken.
alter table ledger.acceptance add column covers_guard boolean not null default true;

-- One row for each setting in each file that has been compared with others. Totals only.
create table ledger.file_profile (
    file_id integer not null,
    setting text not null,
    lines bigint not null,
    paid_lines bigint not null,
    log_paid double precision not null, -- the sum of the logarithms of their amounts
    column_names text[] not null,
    filled bigint[] not null, -- for each of those columns, the lines on which it is not blank
    primary key (file_id, setting)
);
