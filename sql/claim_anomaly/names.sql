-- One row for each code that the source's own dictionaries describe. Only BSA has any.
select distinct on (name.field, name.code) name.field, name.code, name.description
from (
    select file_id, record, 'drg' as field, cast(base_drg as text) as code, description from raw.bsa_drg_name
    union all
    select file_id, record, 'procedures' as field, procedure as code, description from raw.bsa_procedure_name
) as name
inner join ledger.live_file as file on name.file_id = file.file_id
where file.source = :source and file.known_on <= :as_of and name.code is not null
order by name.field asc, name.code asc, file.known_on desc, file.precedence desc, name.record desc;
