-- One row for each stay, as known on the source's newest published date.
create or replace view reporting.stay as
select
    edition.source,
    stay.stay_id,
    stay.member_id,
    edition.as_of,
    stay.admitted_at,
    stay.discharged_at,
    stay.admissions,
    stay.exclusion,
    stay.days_to_return,
    stay.returned,
    stay.readmitted,
    stay.return_stay_id,
    stay.is_planned,
    stay.planned_rule
from scores.current as edition
inner join scores.stay as stay
    on
        edition.series_id = stay.series_id
        and scores.is_in(edition.edition_id, stay.added_in, stay.removed_in);

comment on view reporting.stay is
'One row for each stay, on the newest published date. Transfers and overlapping admissions make one stay.';
comment on column reporting.stay.source is
'The family of files that the stay comes from.';
comment on column reporting.stay.stay_id is
'The id of the stay''s first admission.';
comment on column reporting.stay.member_id is
'The member, as the source names them. In claims, the person_id.';
comment on column reporting.stay.as_of is
'The date of the run.';
comment on column reporting.stay.admitted_at is
'When the first admission began.';
comment on column reporting.stay.discharged_at is
'When the last admission ended. The 30 days run from here.';
comment on column reporting.stay.admissions is
'How many admissions were joined into the stay.';
comment on column reporting.stay.exclusion is
'Why it is not scored: ends in death, still in hospital, newborn, starts after death or ends before it starts.';
comment on column reporting.stay.days_to_return is
'Calendar days from discharge to the start of the next stay, if that is 30 or fewer.';
comment on column reporting.stay.returned is
'Whether the next stay began within 30 days of discharge. Empty while that is not known.';
comment on column reporting.stay.readmitted is
'Whether that first return was unplanned. Empty while that is not known.';
comment on column reporting.stay.return_stay_id is
'The stay that was the return.';
comment on column reporting.stay.is_planned is
'Whether this stay was planned, and so is no readmission of the one before.';
comment on column reporting.stay.planned_rule is
'What decided is_planned: CMS algorithm, admission type, or none, which means never planned.';
