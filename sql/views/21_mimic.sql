-- MIMIC-III and MIMIC-IV in one shape, so that one statement takes both into core.
create or replace view raw.mimic_admission as
select * from raw.mimic3_admission
union all
select * from raw.mimic4_admission;

create or replace view raw.mimic_patient as
select file_id, member_id, sex, cast(born_at as date) as birth_date from raw.mimic3_patient
union all
select file_id, member_id, sex, make_date(anchor_year - anchor_age, 1, 1) from raw.mimic4_patient;

create or replace view raw.mimic_code as
select file_id, admission_id, 'diagnosis' as kind, position, '9:' || code as code from raw.mimic3_diagnosis
union all
select file_id, admission_id, 'procedure', position, '9:' || code from raw.mimic3_procedure
union all
select file_id, admission_id, 'diagnosis', position, icd_version || ':' || code from raw.mimic4_diagnosis
union all
select file_id, admission_id, 'procedure', position, icd_version || ':' || code from raw.mimic4_procedure
union all
select file_id, admission_id, 'drg', null, drg from raw.mimic3_drg
where drg_type != 'APR'
union all
select file_id, admission_id, 'drg', null, drg from raw.mimic4_drg
where drg_type != 'APR';
