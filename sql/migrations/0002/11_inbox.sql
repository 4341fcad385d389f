-- One row for each inbox in which a source's folder has been seen.
create table ledger.inbox (place text primary key); -- a digest, as a URL may hold a password
