-- One statement for each admission, with the codes of the same delivery. MIMIC has no calendar, so its rows
-- have always been known.
with distinct_code as (
    select distinct
        file.known_on,
        code.admission_id,
        code.kind,
        code.position,
        code.code
    from raw.mimic_code as code
    inner join build_file as file on code.file_id = file.file_id
    where file.source = :source
),

codes as (
    select
        known_on,
        admission_id,
        min(code) filter (where kind = 'diagnosis' and position = 1) as principal_diagnosis,
        string_agg(code, ' ' order by position, code) filter (where kind = 'diagnosis') as diagnoses,
        string_agg(code, ' ' order by position, code) filter (where kind = 'procedure') as procedures,
        min(code) filter (where kind = 'drg') as drg
    from distinct_code
    group by known_on, admission_id
)

select
    file.file_id,
    file.delivered_on,
    file.precedence,
    date '0001-01-01' as dated_on,
    core.claim_key(admission.admission_id, admission.member_id) as claim_key,
    admission.admission_id as claim_id,
    admission.member_id,
    'inpatient' as claim_type,
    cast(admission.admitted_at as date) as from_date,
    cast(admission.discharged_at as date) as to_date,
    admission.admitted_at,
    admission.discharged_at,
    admission.died_at,
    admission.emergency_room_at is not null as is_emergency,
    case
        when admission.admission_type like '%EMER%' then 'emergency'
        when admission.admission_type like '%OBSERVATION%' then 'observation'
        when admission.admission_type = 'SURGICAL SAME DAY ADMISSION' then 'elective'
        else lower(admission.admission_type)
    end as admission_type,
    case
        when admission.died_at is not null or admission.expired = 1 then 'died'
        when admission.discharge_location ~* 'DEAD|DIED' then 'died'
        when admission.discharge_location ~* 'HOSPICE' then 'hospice'
        when admission.discharge_location ~* 'AGAINST' then 'against advice'
        when admission.discharge_location ~* 'HOME (HEALTH|WITH)' then 'home health'
        when admission.discharge_location ~* '^HOME' then 'home'
        when admission.discharge_location ~* 'SNF|SKILLED|ICF' then 'nursing facility'
        when admission.discharge_location ~* 'REHAB' then 'rehabilitation'
        when admission.discharge_location ~* 'LONG TERM' then 'long-term care'
        when admission.discharge_location ~* 'PSYCH' then 'psychiatric'
        when admission.discharge_location ~* '(ACUTE|SHORT TERM) HOSPITAL|CANCER|FEDERAL' then 'transfer'
        when admission.discharge_location is not null then 'other'
    end as discharged_to,
    codes.principal_diagnosis,
    codes.diagnoses,
    codes.procedures,
    codes.drg
from raw.mimic_admission as admission
inner join build_file as file on admission.file_id = file.file_id
left join codes on admission.admission_id = codes.admission_id and file.known_on = codes.known_on
where file.source = :source;
