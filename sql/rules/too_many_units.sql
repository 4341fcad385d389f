-- Reason: Too many units: line {line_number} brings service {service} to {billed:g} units {counted}, where the limit
--   is {most_units}{caveat}
-- Authority: CMS's medically unlikely edits, {file}
-- Needs: unit_limit
-- One row for each paid line that takes a service past its limit: on the line, or over the provider's lines of the
-- member's day in order of arrival. The units past the limit are at stake. A table is in force from the date in its
-- file's name until the next one's, and the earliest also serves for the days before it.
with named as (
    select
        file.file_id, file.name, file.precedence,
        (select lower(min(edit.biller)) from raw.unit_limit as edit where edit.file_id = file.file_id) as biller,
        to_date(
            array_to_string(regexp_match(file.name, '(0[1-9]|1[0-2])[-_.]?(0[1-9]|1\d|2[0-8])[-_.]?(20\d\d)'), ''),
            'MMDDYYYY'
        ) as effective_on
    from core.reference_files() as file
    where file.raw_table = 'unit_limit'
),

in_force as (
    select
        *,
        case when row_number() over by_date = 1 then date '-infinity' else coalesce(effective_on, '-infinity') end
            as used_from,
        lead(coalesce(effective_on, '-infinity')) over by_date as next_on
    from named
    window by_date as (partition by biller order by effective_on asc nulls first, precedence asc)
),

limited as (
    select
        line.claim_key, line.claim_id, line.member_id, line.line_number, line.service, line.service_date,
        line.paid_amount, line.own_amount, edit.most_units, in_force.name as file, in_force.effective_on,
        in_force.next_on, line.arrival, greatest(line.units, 1) as units,
        coalesce(starts_with(edit.indicator, '1'), true) as is_by_line,
        hashtextextended(
            case
                when not starts_with(edit.indicator, '1') then line.service
                else concat(line.claim_key, line.service, line.line_number)
            end,
            line.visit
        ) as counted_with
    from checked_line as line
    inner join raw.unit_limit as edit on line.service = edit.service
    inner join in_force on edit.file_id = in_force.file_id
    where
        line.paid_amount > 0
        -- A professional's line can cover each day from its own to the claim's last.
        and (
            line.claim_type = 'professional'
            and line.units between edit.most_units + 1 and edit.most_units * (line.to_date - line.service_date + 1)
        ) is not true
        and line.service_date >= in_force.used_from and line.service_date < coalesce(in_force.next_on, 'infinity')
        and in_force.biller = case
            when line.care_setting = 'equipment' then 'dme'
            when line.care_setting = 'professional' then 'practitioner'
            when line.care_setting in ('outpatient', 'emergency') then 'outpatient'
        end
),

running as (
    select
        limited.*,
        sum(limited.units) over (
            partition by limited.counted_with
            order by limited.arrival, limited.claim_id, limited.line_number, limited.paid_amount
            rows unbounded preceding
        ) as billed
    from limited
    where
        limited.counted_with in (
            select passed.counted_with from limited as passed
            group by passed.counted_with
            having sum(passed.units) > min(passed.most_units)
        )
)

select
    claim_key, claim_id, member_id, line_number, service, billed, most_units, file, effective_on,
    case when isfinite(next_on) then next_on - 1 end as effective_until,
    round(own_amount * least(units, billed - most_units) / units, 2) as amount,
    case when is_by_line then 'on one line' else 'in a day' end as counted,
    case when service_date < effective_on then ' in the earliest table loaded, which is later than the service' else ''
    end as caveat
from running
where billed > most_units;
