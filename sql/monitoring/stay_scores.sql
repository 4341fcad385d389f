-- One row for each stay discharged by a day (any stay, given none), with the score that it was first given.
select distinct on (risk.stay_id, risk.member_id)
    risk.stay_id,
    risk.member_id,
    edition.model_id,
    risk.discharged_at as predicted_on,
    risk.score,
    risk.score as probability
from scores.first_published as edition
inner join scores.readmission as risk
    on edition.series_id = risk.series_id and scores.is_in(edition.edition_id, risk.added_in, risk.removed_in)
where
    edition.source = :source
    and edition.as_of <= :as_of
    and (:discharged_by is null or cast(risk.discharged_at as date) <= :discharged_by)
order by risk.stay_id, risk.member_id, edition.as_of;
