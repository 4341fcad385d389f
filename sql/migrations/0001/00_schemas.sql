-- Data moves through these in order. Only reporting is for readers.
create schema raw;
create schema core;
create schema models;
create schema scores;
create schema reporting;

-- One row: which functions and views are installed.
create table ledger.installation (sql_digest text);
insert into ledger.installation (sql_digest) values (null);
