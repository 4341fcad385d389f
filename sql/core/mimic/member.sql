-- One statement for each patient. Race is recorded on admissions; the first one's is taken.
with race as (
    select distinct on (admission.member_id, file.known_on)
        admission.member_id,
        file.known_on,
        lower(substring(admission.race from '(?i)^(WHITE|BLACK|HISPANIC|ASIAN)')) as race
    from raw.mimic_admission as admission
    inner join build_file as file on admission.file_id = file.file_id
    where file.source = :source
    order by admission.member_id, file.known_on, admission.admitted_at, admission.admission_id
)

select
    file.file_id,
    file.delivered_on,
    file.precedence,
    date '0001-01-01' as dated_on,
    patient.member_id,
    case patient.sex when 'M' then 'male' else 'female' end as sex,
    race.race,
    patient.birth_date
from raw.mimic_patient as patient
inner join build_file as file on patient.file_id = file.file_id
left join race on patient.member_id = race.member_id and file.known_on = race.known_on
where file.source = :source;
