-- One row for each table that holds a sheet's rows.
select 'scores.' || class.relname as name
from pg_class as class
inner join pg_attribute as attribute on class.oid = attribute.attrelid
where
    class.relnamespace = cast('scores' as regnamespace) and class.relkind = 'r' and attribute.attname = 'removed_in';
