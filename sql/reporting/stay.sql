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
    stay.readmitted
from scores.current as edition
inner join scores.stay as stay
    on
        edition.series_id = stay.series_id
        and scores.is_in(edition.edition_id, stay.added_in, stay.removed_in);
