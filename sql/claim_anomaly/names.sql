-- One row for each code that the source's own dictionaries describe. Only BSA has any.
select distinct on (name.field, name.code) name.field, name.code, name.description
from (
    select file_id, record, 'drg' as field, cast(base_drg as text) as code, description from raw.bsa_drg_name
    union all
    select file_id, record, 'procedures' as field, procedure as code, description from raw.bsa_procedure_name
) as name
inner join core.files(:source, :as_of) as file on name.file_id = file.file_id
where name.code is not null
order by name.field asc, name.code asc, file.precedence desc, name.record desc;
