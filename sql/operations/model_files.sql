-- One row for each file that a model's first training could see.
select
    file,
    sha256
from reporting.model_file
where model_id = :model_id
order by file;
