-- One row for each file that core is being built from. Of two files of one delivery, the later path takes precedence.
create temporary table build_file on commit drop as
select
    file.file_id,
    file.source,
    file.raw_table,
    file.delivered_on,
    coalesce(file.delivered_on, date '0001-01-01') as known_on,
    coalesce(file.delivered_on, cast(file.recorded_at as date)) as received_on,
    row_number() over (order by file.delivered_on nulls first, file.path, file.part) as precedence,
    bool_or(file.raw_table is null) over delivery as is_full,
    bool_or(file.raw_table is null and file.covers_roster) over delivery as is_full_roster,
    given.is_new,
    given.row_kind,
    coalesce(given.row_kind = 'transactions', false) as adds_up,
    given.claim_amounts
from ledger.file as file
inner join json_to_recordset(:files) as given (file_id integer, is_new boolean, row_kind text, claim_amounts text[])
    on file.file_id = given.file_id
window delivery as (partition by file.delivered_on);

analyze build_file;
