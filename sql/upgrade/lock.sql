-- Locks our views and then our tables, in the order that readers do, or gives up before it has held them back for long.
-- Giving each the owner that it has takes the lock and changes nothing. LOCK TABLE would go on to whatever a view
-- reads, which for a user's own view need not be ours.
set local statement_timeout = '500ms';
do $$
declare
    relation record;
begin
    for relation in
        select class.oid, class.relowner from pg_class as class
        inner join pg_namespace as schema on class.relnamespace = schema.oid
        where schema.nspname = any(:schemas) and class.relkind in ('v', 'r', 'p') and pg_has_role(class.relowner, 'usage')
        order by schema.nspname != 'reporting', class.relkind != 'v', class.oid desc
    loop
        execute format(
            'alter table %s owner to %s', cast(relation.oid as regclass), cast(relation.relowner as regrole)
        );
    end loop;
end $$;
set local statement_timeout = 0;
set local lock_timeout = '500ms';
