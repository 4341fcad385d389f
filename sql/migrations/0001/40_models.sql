-- One row for each fitted model. Its id is a digest of its training rows, settings and code.
create table models.model (
    model_id text primary key,
    source text not null,
    scorer text not null,
    card jsonb not null,
    artifact bytea not null, -- a skops archive, never a pickle
    trained_at timestamptz not null default now()
);

-- One row for each date and set of inputs for which a model was sought.
create table models.training (
    source text not null,
    scorer text not null,
    dated_on date not null,
    inputs text not null,
    file_ids integer[] not null,
    model_id text references models.model, -- null when there was too little data
    message text,
    recorded_at timestamptz not null default now(),
    primary key (source, scorer, dated_on, inputs)
);
