-- One row for each piece of monitoring: what it was last worked out from, or why that failed.
create table scores.monitored (
    source text not null,
    subject text not null,
    inputs text,
    problem text,
    primary key (source, subject)
);

-- One row for each month of published scores whose outcomes are known. The month is null without a calendar.
create table scores.outcome_month (
    source text not null,
    scorer text not null,
    month date,
    model_id text not null,
    scored integer not null,
    observed integer not null,
    expected double precision not null,
    auroc double precision,
    auroc_low double precision,
    auroc_high double precision,
    brier double precision,
    calibration_slope double precision,
    rmsle double precision
);

-- One row for each tenth of each such month's scores.
create table scores.calibration_month (
    source text not null,
    scorer text not null,
    month date,
    bin integer not null,
    scored integer not null,
    predicted double precision not null,
    observed double precision not null
);

-- One row for each group of members. A hidden group's figures are never stored.
create table scores.subgroup (
    source text not null,
    scorer text not null,
    dimension text not null,
    subgroup text not null,
    is_hidden boolean not null,
    scored integer,
    observed integer,
    expected double precision,
    auroc double precision,
    auroc_low double precision,
    auroc_high double precision
);

-- One row for each feature of each model on the first published date of each month.
create table scores.drift (
    source text not null,
    scorer text not null,
    month date not null,
    as_of date not null,
    draft_id integer not null,
    model_id text not null,
    feature text not null,
    row_count integer not null,
    psi double precision,
    missing_in_training double precision not null,
    missing double precision,
    verdict text not null,
    primary key (source, scorer, month, feature)
);

-- One row for each month of service.
create table scores.volume (
    source text not null,
    month date not null,
    claims bigint not null,
    is_complete boolean not null,
    primary key (source, month)
);
