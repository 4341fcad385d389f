-- For a model of release 0.1, whose artifact is no longer read: the one that was fitted in its place.
alter table models.model add column refitted_as text references models.model;

-- Stored scores are reused only under the RESULTS_VERSION that computed them.
alter table scores.series
add column results_version integer not null default 0,
drop constraint series_source_sheet_model_id_key,
add unique (source, sheet, model_id, results_version);
