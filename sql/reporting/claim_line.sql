-- One row for each line of each live claim.
create or replace view reporting.claim_line as
with scored as (
    select edition.source, risk.*
    from scores.current as edition
    inner join scores.claim as risk
        on edition.series_id = risk.series_id and scores.is_in(edition.edition_id, risk.added_in, risk.removed_in)
)

select
    claim.source,
    claim.claim_id,
    claim.member_id,
    line.line_number,
    line.service_date,
    line.service,
    core.service_kind(line.service) as service_description,
    line.modifiers,
    line.revenue_center,
    core.department(line.revenue_center) as revenue_center_description,
    line.units,
    line.clinician_id,
    line.paid_amount,
    line.allowed_amount,
    line.charge_amount,
    line.is_denied or claim.is_denied as is_denied,
    claim.care_setting,
    claim.provider_id,
    claim.claim_key,
    claim.as_of,
    coalesce(
        cast(
            nullif(split_part(scored.line_expected, ' ', cast(row_number() over placed as integer)), '')
            as numeric(14, 2)
        ),
        case when scored.line_expected is null then scored.expected_amount end
    ) as expected_amount,
    coalesce(
        cast(
            nullif(split_part(scored.line_excess, ' ', cast(row_number() over placed as integer)), '')
            as numeric(14, 2)
        ),
        case when scored.line_excess is null then scored.excess_amount end
    ) as excess_amount,
    case
        when scored.line_excess is null then scored.reasons
        else coalesce(
            nullif(split_part(scored.line_reasons, chr(10), cast(row_number() over placed as integer)), ''),
            'Nothing stands out'
        )
    end as reasons
from scores.newest_claim as claim
inner join core.claim_line as line
    on
        (claim.source, claim.member_id, claim.claim_key, claim.known_on)
        = (line.source, line.member_id, line.claim_key, line.known_on)
left join scored
    on
        (claim.source, claim.claim_id, claim.member_id, claim.claim_key)
        = (scored.source, scored.claim_id, scored.member_id, scored.claim_key)
-- A filter on any column of the partition is applied before the lines are numbered.
window placed as (
    partition by claim.source, claim.claim_key, claim.claim_id, claim.member_id, claim.provider_id, claim.care_setting
    order by line.line_number, line.service, line.paid_amount, line.modifiers, line.units
);

select scores.describe(
    'reporting.claim_line', 'One row for each line of each live claim. A claim''s lines add up to its payment.',
    'source', 'The family of files that the claim came from.',
    'claim_id', 'The claim''s id in its source.',
    'member_id', 'The member, as the source names them. In claims, the person_id.',
    'line_number', 'Its number on the claim.',
    'service_date', 'The line''s own date, or else the claim''s.',
    'service', 'The CPT or HCPCS code.',
    'service_description', 'The kind of service that the code stands for.',
    'modifiers', 'Separated by spaces.',
    'revenue_center', 'The UB-04 revenue code.',
    'revenue_center_description', 'The department that the revenue code stands for.',
    'units', 'The units billed.',
    'clinician_id', 'The rendering clinician.',
    'paid_amount', 'What was paid, net of reversals and refunds. A claim that is paid as a whole has it on one line.',
    'allowed_amount', 'What the payer allowed, where the files say.',
    'charge_amount', 'What the provider charged, where the files say.',
    'is_denied', 'Whether the line or its claim was denied.',
    'care_setting', 'The claim''s care setting.',
    'provider_id', 'The claim''s facility or biller.',
    'claim_key', 'Identifies the claim within its source.',
    'as_of', 'The date of the run.',
    'expected_amount', 'The usual payment for the line, or its share of the claim''s where the line has no price.',
    'excess_amount', 'Dollars at stake. A claim''s lines add up to its excess.',
    'reasons', 'What is wrong with the line, or with the whole of its claim.'
);
