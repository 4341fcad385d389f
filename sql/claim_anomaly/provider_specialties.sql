-- One row for each provider whose specialty the reference folder gives.
select distinct on (listed.provider_id) listed.provider_id, listed.specialty
from raw.provider_specialty as listed
inner join core.reference_files() as file on listed.file_id = file.file_id
where listed.specialty is not null
order by listed.provider_id asc, file.precedence desc, listed.record desc;
