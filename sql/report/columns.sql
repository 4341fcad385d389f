-- One row for each column of each reporting view, with its comments.
select
    class.relname as view_name,
    obj_description(class.oid, 'pg_class') as grain,
    attribute.attname as name,
    format_type(attribute.atttypid, null) as type,
    col_description(class.oid, attribute.attnum) as meaning
from pg_class as class
inner join pg_attribute as attribute on class.oid = attribute.attrelid
where class.relnamespace = cast('reporting' as regnamespace) and class.relkind = 'v' and attribute.attnum > 0
order by class.relname, attribute.attnum;
