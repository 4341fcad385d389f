-- One row for each stay discharged in the last 30 days (in MIMIC, any stay) that is not excluded.
create or replace view reporting.readmission_risk as
select
    edition.source,
    risk.stay_id,
    risk.member_id,
    risk.discharged_at,
    edition.as_of,
    edition.model_id,
    risk.score,
    place.rank,
    scores.tier(place.rank, edition.ranked_count) as tier,
    risk.reasons
from scores.current as edition
inner join scores.current_rank as place on edition.edition_id = place.edition_id
inner join scores.readmission as risk on place.series_id = risk.series_id and place.slot = risk.slot;

-- The same for every published date.
create or replace view reporting.readmission_risk_history as
select
    edition.source,
    risk.stay_id,
    risk.member_id,
    risk.discharged_at,
    edition.as_of,
    edition.model_id,
    risk.score,
    place.ranks[risk.slot % 256 + 1] as rank,
    scores.tier(place.ranks[risk.slot % 256 + 1], edition.ranked_count) as tier,
    risk.reasons
from scores.published as edition
inner join scores.readmission as risk
    on edition.series_id = risk.series_id and scores.is_in(edition.edition_id, risk.added_in, risk.removed_in)
inner join
    scores.rank_block as place
    on edition.edition_id = place.edition_id and risk.slot / 256 = place.block
where not edition.is_superseded;
