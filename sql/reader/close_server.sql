-- Takes back what Postgres grants to every role: entry to each database, and room for tables. For the local server.
do $$
declare
    database_name text;
begin
    for database_name in
        select datname from pg_database where datallowconn and has_database_privilege('public', oid, 'connect')
    loop
        execute format('revoke all on database %I from public', database_name);
    end loop;
    revoke create on schema public from public;
end
$$;
