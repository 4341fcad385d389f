-- Reason: Unbundled: line {line_number}, service {service}, is part of service {column_1} of the same day on claim
--   {related_claim_id}, {excuse}
-- Authority: CMS's NCCI procedure-to-procedure edits, {file}
-- Needs: ncci_pair
-- One row for each paid line whose service is in column 2 of an edit in force on its date, where the same provider and
-- clinician billed the member column 1 on that day. With indicator 1, an NCCI modifier on either line excuses it. The
-- latest file that has an edit speaks for it.
with line as (
    select
        claim_key, claim_id, member_id, line_number, service_date, service, modifiers, paid_amount, own_amount, visit,
        case when claim_type = 'professional' then 'pra' else 'oph' end as biller
    from checked_line
    where
        service is not null and care_setting in ('professional', 'equipment', 'outpatient', 'emergency')
        -- A hospital's packaged service pays nothing on its own line.
        and (paid_amount > 0 or claim_type != 'professional')
),

together as (
    select
        part.*, whole.service as column_1, whole.claim_id as related_claim_id,
        concat_ws(' ', part.modifiers, whole.modifiers) as either_modifiers
    from line as part
    inner join line as whole on part.visit = whole.visit and part.service != whole.service
    where part.paid_amount > 0
),

edit as (
    select distinct on (lower(pair.biller), pair.column_1, pair.column_2, pair.effective_on)
        lower(pair.biller) as biller, pair.column_1, pair.column_2, pair.effective_on, pair.deleted_on,
        pair.modifier_indicator, file.name as file
    from raw.ncci_pair as pair
    inner join core.reference_files() as file on pair.file_id = file.file_id
    where (pair.column_1, pair.column_2) in (select distinct together.column_1, together.service from together)
    order by lower(pair.biller) asc, pair.column_1 asc, pair.column_2 asc, pair.effective_on asc, file.precedence desc
)

select distinct on (together.claim_key, together.line_number, together.service)
    together.claim_key, together.claim_id, together.member_id, together.line_number, together.service,
    together.column_1, together.related_claim_id, together.own_amount as amount,
    edit.file, edit.effective_on, edit.deleted_on as effective_until,
    case edit.modifier_indicator when '0' then 'whatever its modifiers' else 'and no modifier sets it apart' end
        as excuse
from together
inner join edit on (together.biller, together.column_1, together.service) = (edit.biller, edit.column_1, edit.column_2)
where
    together.service_date between edit.effective_on and coalesce(edit.deleted_on, 'infinity')
    and (
        edit.modifier_indicator = '0'
        or (
            edit.modifier_indicator = '1'
            and together.either_modifiers !~ '\m(2[457]|5[789]|7[89]|91|X[EPSU]|E[1-4]|[FT][1-9A]|L[TCDM]|R[TCI])\M'
        )
    )
order by
    together.claim_key, together.line_number, together.service, together.column_1, together.related_claim_id,
    edit.effective_on, together.paid_amount;
