-- One row for each provider on each date on which providers were compared with their peers.
create table scores.provider_comparison (
    like scores.sheet_row,
    provider_id text collate "C" not null,
    specialty text,
    reasons text,
    amount_at_stake numeric(16, 2),
    primary key (series_id, slot)
);
