-- One row for each file of the training that fitted a model. Later ones that reused it found the same rows.
create or replace view reporting.model_file as
select
    fitted.model_id,
    concat_ws('/', file.source, file.path, nullif(file.part, '')) as file,
    file.delivered_on,
    file.content as sha256
from (
    select distinct on (model_id)
        model_id,
        file_ids
    from models.training
    where model_id is not null
    order by model_id, recorded_at
) as fitted
inner join ledger.file as file on file.file_id = any(fitted.file_ids);

comment on view reporting.model_file is 'One row for each file that a model could draw on when it was fitted.';
comment on column reporting.model_file.model_id is 'The model, as the score views name it.';
comment on column reporting.model_file.file is 'Its path in the inbox.';
comment on column reporting.model_file.delivered_on is 'The date of its delivery folder. Null for history.';
comment on column reporting.model_file.sha256 is 'The SHA-256 of its unpacked bytes.';
