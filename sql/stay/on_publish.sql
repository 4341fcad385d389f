-- Lays out each member's last stay, and the causes for a call, as of the source's newest published date.
with last as materialized (
    select distinct on (stay.member_id)
        edition.source,
        stay.member_id,
        stay.stay_id,
        stay.admitted_at,
        cast(stay.discharged_at as date) as discharged_on,
        stay.exclusion, stay.provider_id, stay.principal_diagnosis, stay.discharged_to
    from scores.current as edition
    inner join scores.stay as stay
        on edition.series_id = stay.series_id and scores.is_in(edition.edition_id, stay.added_in, stay.removed_in)
    where :is_rescored and edition.source = :source and edition.data_date is not null
    order by stay.member_id asc, stay.admitted_at desc, stay.stay_id asc
),

gone as (
    delete from scores.last_stay as kept
    where
        :is_rescored and kept.source = :source
        and not exists (select 1 from last where last.member_id = kept.member_id)
)

insert into scores.last_stay
select * from last
except all
select * from scores.last_stay
where :is_rescored and source = :source
on conflict (source, member_id) do update
    set
        stay_id = excluded.stay_id, admitted_at = excluded.admitted_at, discharged_on = excluded.discharged_on,
        exclusion = excluded.exclusion, provider_id = excluded.provider_id,
        principal_diagnosis = excluded.principal_diagnosis, discharged_to = excluded.discharged_to;

delete from scores.call_cause
where source = :source and (priority = 1 or :is_rescored);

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
    case when scores.tier(score.rank, edition.ranked_count) = 'high' then 3 else 4 end,
    cast(score.rank as double precision) / edition.ranked_count, edition.sheet, score.reasons, null
from scores.current as edition
cross join
    lateral ( -- noqa: ST05
        select risk.*, cast(row_number() over (order by -risk.score, risk.member_id) as integer) as rank
        from scores.member as risk
        where risk.series_id = edition.series_id and scores.is_in(edition.edition_id, risk.added_in, risk.removed_in)
        order by -risk.score, risk.member_id
        limit ceil(edition.ranked_count * 0.2)
    ) as score
where
    :is_rescored and edition.source = :source and edition.data_date is not null
    and (scores.tier(score.rank, edition.ranked_count) = 'high' or score.score_change >= score.score / 3);

analyze (skip_locked) scores.last_stay, scores.call_cause; -- noqa: PRS
