-- Reason: Add-on alone: line {line_number}, service {service}, is payable only with a primary service, and none was
--   billed that day
-- Authority: CMS's NCCI add-on code edits, {file}
-- Needs: add_on_code
-- One row for each paid line of an add-on code, where neither its claim nor the provider's other claims for the
-- member's day have a primary service. Type 1 lists every primary. For the other types the contractor decides, so any
-- service that is no add-on will do. The latest file speaks.
with edit as (
    select
        code.add_on, code.primary_service, file.name as file,
        code.edit_type = '1' and code.primary_service != 'CCCCC' as is_listed,
        make_date(code.effective_day / 1000, 1, 1) + code.effective_day % 1000 - 1 as effective_on,
        make_date(nullif(code.deleted_day / 1000, 0), 1, 1) + code.deleted_day % 1000 - 1 as deleted_on
    from raw.add_on_code as code
    inner join core.reference_files() as file on code.file_id = file.file_id and file.is_latest
),

line as not materialized (
    select * from checked_line
    where service is not null and claim_type != 'inpatient'
),

add_on as (
    select
        line.claim_key, line.claim_id, line.member_id, line.provider_id, line.line_number, line.service,
        line.service_date, line.own_amount,
        bool_and(edit.is_listed) as is_listed, array_agg(edit.primary_service) as primaries,
        min(edit.file) as file, min(edit.effective_on) as effective_on,
        nullif(max(coalesce(edit.deleted_on, 'infinity')), 'infinity') as effective_until
    from line
    inner join edit on line.service = edit.add_on
    where line.paid_amount > 0 and line.service_date between edit.effective_on and coalesce(edit.deleted_on, 'infinity')
    group by
        line.claim_key, line.claim_id, line.member_id, line.provider_id, line.line_number, line.service,
        line.service_date, line.own_amount
)

select
    add_on.claim_key, add_on.claim_id, add_on.member_id, add_on.line_number, add_on.service, add_on.file,
    add_on.effective_on, add_on.effective_until, add_on.own_amount as amount
from add_on
where
    not exists (
        select 1 from line
        where
            line.member_id = add_on.member_id and coalesce(line.provider_id, '') = coalesce(add_on.provider_id, '')
            and (line.service_date = add_on.service_date or line.claim_key = add_on.claim_key)
            and (
                line.service = any(add_on.primaries)
                or (not add_on.is_listed and line.service not in (select edit.add_on from edit))
            )
    );
