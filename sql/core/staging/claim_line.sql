-- Each new version of a claim gets its lines, and each of a pharmacy claim that was not denied its fills.
create temporary table new_version on commit drop as
select
    version.claim_key, version.known_on, version.replaced_on, version.dated_on, version.file_id, version.sent_digest,
    version.claim_type, version.from_date, statement.lines_on
from (
    select claim_key, known_on, replaced_on, dated_on, file_id, sent_digest, claim_type, from_date from claim_built
    union all
    select claim_key, known_on, replaced_on, dated_on, file_id, sent_digest, claim_type, from_date from pharmacy_version
) as version
inner join statement on (version.claim_key, version.known_on) = (statement.claim_key, statement.delivered_on)
where not statement.is_void;
analyze new_version;

insert into core.claim_line (
    source, claim_key, known_on, replaced_on, claim_id, member_id, line_number, service_date, service, modifiers,
    revenue_center, units, clinician_id, paid_amount, allowed_amount, charge_amount, is_denied
)
select
    :source, version.claim_key, version.known_on, version.replaced_on, line.claim_id, line.member_id, line.line_number,
    coalesce(line.line_date, line.from_date), line.service, line.modifiers, line.revenue_center, line.units,
    line.rendering_npi, coalesce(line.paid_amount, 0), line.allowed_amount, line.charge_amount,
    coalesce(line.is_denied, false)
from live_line as line
inner join new_version as version on (line.claim_key, line.known_on) = (version.claim_key, version.lines_on)
where line.claim_type != 'pharmacy'
order by line.member_id; -- so that a member's lines are read together

insert into core.drug_fill (
    source, fingerprint, known_on, replaced_on, dated_on, file_id, filled_on, fill_id, member_id, cost, claim_key,
    claim_id, sent_digest, ndc, quantity, days_supply, prescriber_id, pharmacy_id, allowed_amount
)
select
    :source,
    hash_record_extended(row(line.claim_key, line.line_number, line.from_date, line.service, line.paid_amount), 0),
    version.known_on, version.replaced_on, version.dated_on, version.file_id, line.from_date,
    line.claim_id || '-' || line.line_number, line.member_id, coalesce(line.paid_amount, 0), line.claim_key,
    line.claim_id, version.sent_digest, line.service, line.units, line.days_supply, line.rendering_npi,
    line.billing_npi, line.allowed_amount
from live_line as line
inner join new_version as version on (line.claim_key, line.known_on) = (version.claim_key, version.lines_on)
where
    line.claim_type = 'pharmacy' and line.is_denied is not true and line.frequency is distinct from '0'
    and exists (select 1 from pharmacy_version);
