-- Lays out each member's last stay, and the causes for a call, as of the source's newest published date.
delete from scores.last_stay
where source = :source;

insert into scores.last_stay
select distinct on (stay.member_id)
    edition.source, stay.member_id, stay.stay_id, stay.admitted_at, stay.discharged_at, stay.exclusion,
    stay.provider_id, stay.principal_diagnosis, stay.discharged_to
from scores.current as edition
inner join scores.stay as stay
    on edition.series_id = stay.series_id and scores.is_in(edition.edition_id, stay.added_in, stay.removed_in)
where edition.source = :source and edition.data_date is not null
order by stay.member_id asc, stay.admitted_at desc, stay.stay_id asc;

delete from scores.call_cause
where source = :source;

-- A discharge is a cause whether or not a model has scored it. Without a score, the latest comes first.
insert into scores.call_cause
with recent as materialized (
    select stay.*, newest.as_of - stay.discharged_on as days_ago
    from scores.last_stay as stay
    inner join scores.newest as newest on stay.source = newest.source
    where stay.source = :source and stay.exclusion is null and newest.as_of - stay.discharged_on between 0 and 30
),

risk as materialized (
    select member_id, stay_id, reasons, remaining_risk from reporting.readmission_risk
    where source = :source and is_open
)

select
    recent.source, recent.member_id, 1, coalesce(-risk.remaining_risk, recent.days_ago), recent.stay_id, risk.reasons,
    risk.remaining_risk
from recent
inner join reporting.member as member
    on (recent.source, recent.member_id) = (member.source, member.member_id) and member.is_enrolled
left join risk on (recent.member_id, recent.stay_id) = (risk.member_id, risk.stay_id);

-- Rising: in the top fifth, and half as high again as a month before.
insert into scores.call_cause
select
    edition.source, score.member_id,
    case when scores.tier(place.rank, edition.ranked_count) = 'high' then 3 else 4 end,
    cast(place.rank as double precision) / edition.ranked_count, edition.sheet, score.reasons, null
from scores.current as edition
inner join scores.current_rank as place on edition.series_id = place.series_id
inner join scores.member as score on place.series_id = score.series_id and place.slot = score.slot
where
    edition.source = :source and edition.data_date is not null
    and case scores.tier(place.rank, edition.ranked_count)
        when 'high' then true
        when 'medium' then score.score_change >= score.score / 3
    end;

analyze (skip_locked) scores.last_stay, scores.call_cause; -- noqa: PRS
