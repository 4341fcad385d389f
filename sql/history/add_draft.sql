-- A finished draft, whose editions are now the last of their series.
with draft as (
    insert into scores.draft (source, inputs, file_ids, data_date, edition_ids, notes)
    values (:source, :inputs, :file_ids, :data_date, cast(:edition_ids as integer[]), :notes)
    returning *
),

noted as (
    update scores.scoring set draft_id = (select draft.draft_id from draft)
    where source = :source
)

select * from draft;
