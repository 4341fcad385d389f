-- One row for each member and day on which claims change what is known of their death or of hospice. A discharge
-- status of 20 or 40 to 42 tells of a death. Hospice lasts until a discharge from it, or for one benefit period of
-- 90 days past the last claim that tells of it. A denied claim tells nothing, as it is never corrected.
create temporary table told_by_claims on commit drop as
with telling as (
    select
        member_id, known_on, replaced_on, to_date, file_id,
        case when discharged_to = 'died' then to_date end as died_on,
        case
            when discharged_to = 'hospice' then to_date + 90
            when care_setting != 'hospice' then null
            when coalesce(discharged_to, 'still in hospital') = 'still in hospital' then to_date + 90
            else to_date
        end as hospice_until
    from claim_to_build
    where (discharged_to in ('died', 'hospice') or care_setting = 'hospice') and not is_denied
),

change as (
    select distinct telling.member_id, bound.day
    from telling
    cross join lateral (values (telling.known_on), (telling.replaced_on)) as bound (day) -- noqa: ST05
    where bound.day is not null
)

select
    change.member_id,
    change.day as known_on,
    coalesce(max(telling.file_id), 0) as file_id,
    min(telling.died_on) as died_on,
    (
        array_agg(telling.hospice_until order by telling.to_date desc, telling.hospice_until asc) filter (
            where telling.hospice_until is not null
        )
    )[1] as hospice_until
from change
left join
    telling
    on change.member_id = telling.member_id and daterange(telling.known_on, telling.replaced_on) @> change.day
group by change.member_id, change.day;
analyze told_by_claims;
