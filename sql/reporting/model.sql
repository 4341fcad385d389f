-- One row for each model.
create or replace view reporting.model as
select
    model.source,
    model.scorer,
    model.model_id,
    (
        select training.dated_on from models.training as training
        where training.model_id = model.model_id
        order by training.recorded_at, training.dated_on
        limit 1
    ) as dated_on,
    model.card ->> 'candidate' as candidate,
    model.card ->> 'why' as why,
    cast(model.card ->> 'rows' as bigint) as training_rows,
    cast(model.card ->> 'events' as bigint) as training_events,
    model.model_id in (
        select edition.model_id from scores.current as edition
        where edition.model_id is not null
    )
        as is_current,
    model.trained_at,
    coalesce(model.model_id = (
        select pin.model_id from models.pin as pin
        where (pin.source, pin.scorer) = (model.source, model.scorer)
        order by pin.effective_on desc, pin.pin_id desc
        limit 1
    ), false) as is_pinned,
    cast(model.card ->> 'seed' as bigint) as seed,
    model.card -> 'versions' ->> 'claimwatch' as claimwatch_version,
    model.card -> 'versions' ->> 'code' as code_digest,
    model.source in (select synthetic.source from ledger.synthetic_source as synthetic) as is_synthetic,
    cast(model.card ->> 'feature_version' as integer) as feature_version,
    model.refitted_as
from models.model as model;

select scores.describe(
    'reporting.model', 'One row for each fitted model.',
    'source', 'The family of files, such as claims or cms_synpuf.',
    'scorer', 'The question that is scored, such as readmission.',
    'model_id', 'The model, as the score views name it.',
    'dated_on', 'The as-of date of the training that fitted it. Other dates with the same rows are in model_training.',
    'candidate', 'The kind of model that won.',
    'why', 'Why it won.',
    'training_rows', 'How many examples it had.',
    'training_events', 'How many of them had the outcome.',
    'is_current', 'Whether the current views use it.',
    'trained_at', 'When it was fitted.',
    'is_pinned', 'Whether it is pinned now.',
    'seed', 'The seed of its random choices.',
    'claimwatch_version', 'The release that fitted it.',
    'code_digest', 'A digest of the exact code that fitted it.',
    'is_synthetic', 'Whether the members of the source are made up, so that no figure describes real patients.',
    'feature_version', 'The version of the features that it takes. Null for a model of release 0.1.',
    'refitted_as', 'For a model of release 0.1 that was pinned or kept on, the one that was fitted in its place.'
);
