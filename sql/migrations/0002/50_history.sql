-- The day whose enrolment decides who is on the lists.
alter table scores.draft add column enrolment_date date;
update scores.draft set enrolment_date = data_date;

-- Release 0.1 dropped these while it published, and an interrupted run left them out.
create index if not exists current_rank_rank_idx on scores.current_rank (rank);
create index if not exists current_rank_series_id_slot_idx on scores.current_rank (series_id, slot);
