-- One row for each note of an admission, in its newest version, unless it is marked as wrong. A note was written
-- at the latest of the times that it carries.
with note as not materialized (
    select file_id, record, note_id, admission_id, greatest(charted_on, charted_at) as written_at, is_error, text
    from raw.mimic3_note
    union all
    select file_id, record, note_id, admission_id, greatest(charted_at, stored_at), null, text from raw.mimic4_note
),

newest as (
    select distinct on (note.note_id) note.file_id, note.record
    from note
    inner join core.files(:source, :as_of) as file on note.file_id = file.file_id
    order by note.note_id asc, file.precedence desc, note.record desc
)

select note.admission_id as claim_id, note.written_at, note.text
from note
inner join newest on note.file_id = newest.file_id and note.record = newest.record
where note.admission_id is not null and note.is_error is distinct from 1;
