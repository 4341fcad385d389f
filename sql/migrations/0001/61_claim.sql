-- One row for each score of each version of a claim.
create table scores.claim (
    like scores.sheet_row,
    service_date date,
    claim_version bigint not null, -- the fingerprint of the claim in core
    score double precision not null,
    is_flagged boolean not null,
    claim_id text collate "C" not null,
    member_id text collate "C",
    provider_id text collate "C",
    claim_type text not null,
    paid_amount numeric(14, 2),
    expected_amount numeric(14, 2),
    excess_amount numeric(14, 2),
    reasons text not null,
    payment_percentile real,
    stay_percentile real,
    units_percentile real,
    coding_percentile real,
    expectation_percentile real,
    pca_mahalanobis_percentile real,
    knn_distance_percentile real,
    knn_density_percentile real,
    lof_percentile real,
    ensemble_percentile real,
    primary key (series_id, slot)
);
create index on scores.claim (member_id) where member_id is not null;
create index on scores.claim (series_id, claim_id) where is_flagged;

-- One row for each time that a claim broke a rule.
create table scores.claim_rule_hit (
    like scores.sheet_row,
    claim_id text collate "C" not null,
    rule text not null,
    related_claim_id text collate "C",
    primary key (series_id, slot)
);

-- One row for each state of each provider.
create table scores.provider (
    like scores.sheet_row,
    provider_id text collate "C" not null,
    claims integer not null,
    flagged integer not null,
    expected_flagged real not null,
    paid_amount numeric(16, 2),
    excess_amount numeric(16, 2) not null,
    score double precision not null,
    primary key (series_id, slot)
);

-- One row for each version of a claim that was ever flagged.
create table scores.first_flag (
    source text not null,
    claim_id text collate "C" not null,
    claim_version bigint not null,
    flagged_on date, -- null if every publication that flagged it has been superseded
    primary key (source, claim_id, claim_version)
);
