-- Rows that release 0.1 stored have none of these; the next run stores them anew.
alter table scores.stay
add column is_closed boolean,
add column is_observed boolean, -- closed, and the member was covered to its end or died
add column discharged_to text,
add column provider_id text,
add column principal_diagnosis text;
