-- One row for each model.
create or replace view reporting.model as
select
    model.source,
    model.scorer,
    model.model_id,
    (
        select min(training.dated_on) from models.training as training
        where training.model_id = model.model_id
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
    model.source in (select synthetic.source from ledger.synthetic_source as synthetic) as is_synthetic
from models.model as model;

comment on view reporting.model is 'One row for each fitted model.';
comment on column reporting.model.source is 'The family of files, such as claims or cms_synpuf.';
comment on column reporting.model.scorer is 'The question that is scored, such as readmission.';
comment on column reporting.model.model_id is 'The model, as the score views name it.';
comment on column reporting.model.dated_on is 'The first as-of date whose training gave this model.';
comment on column reporting.model.candidate is 'The kind of model that won.';
comment on column reporting.model.why is 'Why it won.';
comment on column reporting.model.training_rows is 'How many examples it had.';
comment on column reporting.model.training_events is 'How many of them had the outcome.';
comment on column reporting.model.is_current is 'Whether the current views use it.';
comment on column reporting.model.trained_at is 'When it was fitted.';
comment on column reporting.model.is_pinned is 'Whether it is pinned now.';
comment on column reporting.model.seed is 'The seed of its random choices.';
comment on column reporting.model.claimwatch_version is 'The release that fitted it.';
comment on column reporting.model.code_digest is 'A digest of the exact code that fitted it.';
comment on column reporting.model.is_synthetic is
'Whether the members of the source are made up, so that no figure describes real patients.';
