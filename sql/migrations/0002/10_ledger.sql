-- Release 0.1 took a FULL marker to speak of claims alone, so those that it loaded still do.
alter table ledger.file add column covers_roster boolean not null default false;
alter table ledger.file alter column covers_roster set default true;

alter table ledger.check_result
drop constraint check_result_stage_check,
add check (stage in ('loaded', 'aggregated', 'features', 'scores'));

-- One row for each time that someone let a delivery through the guard. It holds for the files as they were then.
create table ledger.acceptance (
    acceptance_id serial primary key,
    source text not null,
    delivered_on date,
    path text not null,
    contents text[] not null,
    who text not null,
    why text,
    recorded_at timestamptz not null default now()
);
