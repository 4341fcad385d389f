-- A finished draft.
insert into scores.draft (source, inputs, file_ids, data_date, enrolment_date, edition_ids, notes)
values (:source, :inputs, :file_ids, :data_date, :enrolment_date, cast(:edition_ids as integer[]), :notes)
returning *;
