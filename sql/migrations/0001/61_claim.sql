-- One row for each score of each version of a claim.
create table scores.claim (
    like scores.sheet_row,
    score double precision not null,
    service_date date,
    is_outlier boolean not null,
    claim_id text collate "C" not null,
    member_id text collate "C",
    provider_id text collate "C",
    claim_type text not null,
    paid_amount numeric(14, 2),
    expected_amount numeric(14, 2),
    reasons text,
    primary key (series_id, slot)
);
