-- Reason: Excluded provider: line {line_number} was billed or rendered by NPI {npi}, which was excluded from federal
--   health care programs on the date of service
-- Authority: The OIG's List of Excluded Individuals and Entities, {file}, section {section}
-- Needs: excluded_provider
-- One row for each paid line whose provider or clinician was excluded on its date, and had no waiver. Names are never
-- matched. Each file is the whole list, so the latest speaks.
with excluded as (
    select
        listed.npi, listed.excluded_on, coalesce(listed.authority, 'not given') as section, file.name as file,
        least(listed.reinstated_on, listed.waived_on) - 1 as excluded_until
    from raw.excluded_provider as listed
    inner join core.reference_files() as file on listed.file_id = file.file_id and file.is_latest
    where listed.npi !~ '^0+$'
),

line as (
    select * from checked_line
    where
        paid_amount > 0
        and (provider_id in (select excluded.npi from excluded) or clinician_id in (select excluded.npi from excluded))
)

select distinct on (line.claim_key, line.line_number, line.service, line.revenue_center)
    line.claim_key, line.claim_id, line.member_id, line.line_number, line.paid_amount as amount, excluded.npi,
    excluded.section, excluded.file, excluded.excluded_on as effective_on, excluded.excluded_until as effective_until
from line
cross join lateral unnest(array[line.provider_id, line.clinician_id]) as named (npi)
inner join excluded on named.npi = excluded.npi
where line.service_date between excluded.excluded_on and coalesce(excluded.excluded_until, 'infinity')
order by
    line.claim_key, line.line_number, line.service, line.revenue_center, excluded.excluded_on, excluded.npi,
    excluded.section, line.paid_amount;
