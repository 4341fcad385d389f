-- What the claims source remembers between builds, so that a build costs what changed.

-- One row for each live, plain claim: a digest of its lines as they were last sent.
create table core.plan_last_sent (
    digest bigint not null,
    known_on date not null,
    claim_id text collate "C" not null
);

-- One row for each full resend: its range of service dates.
create table core.plan_resend (
    delivered_on date primary key,
    first_start date, -- null if it voids nothing
    first_end date,
    last_end date
);
