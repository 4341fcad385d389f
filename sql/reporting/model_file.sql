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

select scores.describe(
    'reporting.model_file', 'One row for each file that a model could draw on when it was fitted.',
    'model_id', 'The model, as the score views name it.',
    'file', 'Its path in the inbox.',
    'delivered_on', 'The date of its delivery folder. Null for history.',
    'sha256', 'The SHA-256 of its unpacked bytes.'
);
