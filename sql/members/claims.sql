-- One row for each version of each claim of the listed members that was not denied: admissions of any date, and
-- the rest from a date on. A late charge brings its dollars and nothing else.
select
    cast(listed.place - 1 as integer) as member,
    versions.valid_from,
    versions.valid_to,
    coalesce(versions.to_date, versions.from_date) as served_on,
    cast(case
        when versions.care_setting = 'acute inpatient' then 0
        when versions.care_setting in ('outpatient', 'emergency') then 1
        when versions.care_setting in ('professional', 'equipment', 'pharmacy') then 2
        else 3
    end as smallint) as kind,
    cast(coalesce(versions.paid_amount, 0) * 100 as bigint) as cents,
    not versions.is_late_charge as is_care,
    -- The bills of one long stay all start on its first day, so only the last one's nights count.
    case
        when not versions.is_admission or versions.discharged_to = 'still in hospital' then 0
        else greatest(versions.to_date - versions.from_date, 1)
    end as nights,
    coalesce(
        versions.is_emergency,
        versions.admission_type = 'emergency' or core.has_emergency_visit(versions.services),
        false
    )
    and not versions.is_late_charge as is_emergency,
    coalesce(hashtext(versions.provider_id), 0) as provider,
    case when versions.is_late_charge then '' else concat_ws(' ', versions.principal_diagnosis, versions.diagnoses) end
        as diagnoses,
    -- For HCCs, CMS takes the diagnoses of any inpatient hospital bill, and those of a visit if it accepts a service.
    versions.care_setting not in ('nursing facility', 'hospice', 'home health', 'equipment', 'pharmacy')
        as is_hcc_setting,
    case when versions.claim_type != 'inpatient' then versions.services end as services
from :versions
inner join json_array_elements_text(:members) with ordinality as listed (member_id, place)
    on versions.member_id = listed.member_id
where
    not versions.is_denied
    and coalesce(versions.to_date, versions.from_date)
    >= case when versions.is_admission then date '0001-01-01' else cast(:since as date) end;
