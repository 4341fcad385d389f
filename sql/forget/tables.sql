-- One row for each table of core and scores that names a member or a claim, with its columns.
select cast(cast(class.oid as regclass) as text) as name, array_agg(cast(attribute.attname as text)) as columns
from pg_class as class
inner join pg_attribute as attribute on class.oid = attribute.attrelid
where
    class.relnamespace in (cast('core' as regnamespace), cast('scores' as regnamespace))
    and class.relkind in ('r', 'p') and not class.relispartition
group by class.oid
having bool_or(attribute.attname in ('member_id', 'claim_key'))
order by class.oid;
