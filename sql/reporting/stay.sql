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
    stay.planned_rule,
    stay.is_closed,
    stay.discharged_to,
    stay.provider_id,
    split_part(stay.principal_diagnosis, ':', 2) as principal_diagnosis,
    stay.is_observed and stay.exclusion is null as counts_in_rate
from scores.current as edition
inner join scores.stay as stay
    on
        edition.series_id = stay.series_id
        and scores.is_in(edition.edition_id, stay.added_in, stay.removed_in);

select scores.describe(
    'reporting.stay',
    'One row for each stay, on the newest published date. Transfers and overlapping admissions make one stay.',
    'source', 'The family of files that the stay comes from.',
    'stay_id', 'The id of the stay''s first admission. Two members'' stays can share one.',
    'member_id', 'The member, as the source names them. In claims, the person_id.',
    'as_of', 'The date of the run.',
    'admitted_at', 'When the first admission began.',
    'discharged_at', 'When the last admission ended. The 30 days run from here.',
    'admissions', 'How many admissions were joined into the stay.',
    'exclusion',
    'Why it is not scored: ends in death, still in hospital, newborn, starts after death or ends before it starts.',
    'days_to_return', 'Calendar days from discharge to the start of the next stay, if that is 30 or fewer.',
    'returned', 'Whether the next stay began within 30 days of discharge. Empty while that is not known.',
    'readmitted', 'Whether that first return was unplanned. Empty while that is not known.',
    'return_stay_id', 'The stay that was the return.',
    'is_planned', 'Whether this stay was planned, and so is no readmission of the one before.',
    'planned_rule', 'What decided is_planned: CMS algorithm, admission type, or none, which means never planned.',
    'is_closed', 'Whether its 30 days and the source''s run-out have passed. Until then only returns have a label.',
    'discharged_to', 'Where the last admission left the patient, such as home, nursing facility or rehabilitation.',
    'provider_id', 'The hospital of the first admission.',
    'principal_diagnosis', 'The ICD code of the first admission''s principal diagnosis.',
    'counts_in_rate', 'Whether it is closed and not excluded, and the member was covered for the 30 days or died.'
);
