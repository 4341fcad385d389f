-- The staged rows of the files in use, each with the day on which it became known: that of its delivery. In history a
-- line dates itself, by its paid date or else the end of service.
create temporary view delivered_line as
select
    line.*,
    file.delivered_on,
    file.precedence,
    file.is_new,
    file.is_full,
    file.adds_up,
    file.row_kind,
    coalesce(
        core.claim_form(line.claim_type) = any(file.claim_amounts) or line.claim_type = any(file.claim_amounts), false
    )
        as has_claim_amounts,
    coalesce(cardinality(file.claim_amounts) = 0, false) as is_line_priced,
    own.dated_on,
    coalesce(file.delivered_on, own.dated_on) as known_on,
    line.claim_type = 'pharmacy' as is_fill,
    lower(line.data_source) as sender,
    coalesce(line.is_denied or line.frequency = '0', false) as is_unpaid,
    -- Among transactions, a negative row takes back its own amount, whatever its code. With no member it is a void.
    case
        when file.adds_up and line.paid_amount < 0 and line.member_id is not null then 'original'
        else core.claim_action(line.frequency)
    end as action,
    coalesce(line.paid_amount < 0, false) or core.setting_of(core.discharged_to(line.disposition)) is not null
        as binds_member,
    hash_record_extended(row(:cells, line.paid_amount < 0), 0) as row_digest -- a number's hash leaves out its sign
from staged_line as line
inner join build_file as file on line.file_id = file.file_id
cross join lateral ( -- noqa: ST05
    select
        coalesce(
            greatest(
                line.paid_date,
                greatest(line.from_date, line.to_date) + case when line.paid_date is null then :lag_days else 0 end
            ),
            date '0001-01-01'
        ) as dated_on
) as own;

-- Asking by a list of files lets Postgres pass over the rest of the raw table.
create temporary view new_line as
select * from delivered_line
where file_id = any(array(select file.file_id from build_file as file where file.is_new));

create temporary view delivered_span as
select
    span.*, lower(span.data_source) as sender,
    file.delivered_on, file.known_on, file.received_on, file.precedence, file.is_new, file.is_full_roster
from staged_span as span
inner join build_file as file on span.file_id = file.file_id;

-- One row for each rejected row of those files, with the claim or member that it is about, if that can be told.
create temporary view rejected as
select file.delivered_on, file.file_id, file.is_new, bad.unit collate "C" as unit, bad.link collate "C" as link
from build_file as file
inner join ledger.rejected_row as bad on file.file_id = bad.file_id;

create temporary view untraced as
select file_id from rejected
where unit is null;
