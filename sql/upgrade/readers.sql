-- One row for each other session whose open transaction has used one of our views or tables.
select distinct
    session.pid,
    concat_ws(', ', coalesce(session.usename, session.backend_type), nullif(session.application_name, '')) as who
from pg_locks as held
inner join pg_class as class on held.relation = class.oid
inner join pg_namespace as schema on class.relnamespace = schema.oid
inner join pg_stat_activity as session on held.pid = session.pid and held.database = session.datid
where
    held.granted and schema.nspname = any(:schemas)
    and session.datname = current_database() and session.pid != pg_backend_pid()
order by session.pid;
