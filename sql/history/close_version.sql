-- Closes a version. Its content is all its fingerprints in one, which only the changes alter.
with last as (
    update scores.series set last_edition_id = :edition_id
    where series_id = :series_id
),

changed as (
    select coalesce(sum(change), 0) as rows, coalesce(bit_xor(fingerprint), 0) as fingerprints
    from (:changes) as changes -- noqa: AL05
)

update scores.edition
set
    content = int8xor(cast(coalesce(:last_content, '0') as bigint), changed.fingerprints),
    row_count = :last_rows + changed.rows,
    slots = :slots
from changed
where edition_id = :edition_id;
