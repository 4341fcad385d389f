alter table core.claim
add column care_setting text not null default 'acute inpatient',
add column is_denied boolean not null default false, -- it pays nothing, and is no use of care
add column is_late_charge boolean not null default false; -- more dollars for a visit that another claim billed

update core.claim set care_setting = claim_type
where claim_type != 'inpatient';

-- Only these make stays, readmissions and hospital days.
alter table core.claim add column is_admission boolean not null
generated always as (care_setting = 'acute inpatient' and not is_denied and not is_late_charge) stored;
drop index core.claim_known_on_idx;
create index on core.claim (to_date) where is_admission;
