-- One row for each reader role, so that asking for its URL again breaks no dashboard.
create table ledger.reader (
    role text primary key,
    password text not null
);
