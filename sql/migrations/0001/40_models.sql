-- One row for each fitted model. Its id is a digest of its training rows, settings and code.
create table models.model (
    model_id text primary key,
    source text not null,
    scorer text not null,
    card jsonb not null,
    artifact bytea not null, -- a skops archive, never a pickle
    is_readable boolean not null default true, -- false from a failed load until it is refitted
    trained_at timestamptz not null default now()
);

-- One row for each date and set of inputs for which a model was sought.
create table models.training (
    source text not null,
    scorer text not null,
    dated_on date not null,
    inputs text not null,
    file_ids integer[] not null,
    model_id text references models.model, -- null when there was too little data, or it failed
    has_failed boolean not null default false,
    message text,
    recorded_at timestamptz not null default now(),
    primary key (source, scorer, dated_on, inputs)
);

-- One row for each date for which someone asked for a model, beside the monthly ones.
create table models.request (
    source text not null,
    scorer text not null,
    dated_on date not null,
    primary key (source, scorer, dated_on)
);

-- One row for each pin and unpin. Rows are only ever added.
create table models.pin (
    pin_id serial primary key,
    source text not null,
    scorer text not null,
    effective_on date not null,
    model_id text references models.model, -- null for an unpin
    model_dated_on date,
    who text not null,
    why text not null,
    recorded_at timestamptz not null default now()
);
