-- One row for each schema that a first install would have to create, and that is there already.
select schema.nspname
from pg_namespace as schema
where
    schema.nspname = any(:schemas)
    and (schema.nspname != 'ledger' or schema.oid in (select class.relnamespace from pg_class as class))
order by schema.nspname;
