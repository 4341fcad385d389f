-- One row for each table of some schemas.
select schemaname || '.' || tablename as name from pg_tables
where schemaname = any(:schemas);
