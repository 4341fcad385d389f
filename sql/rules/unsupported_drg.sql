-- Reason: Unsupported DRG: DRG {drg} needs {needed}, and no secondary diagnosis is one{due}
-- Authority: {authority}
-- Chance: 0.6
-- Not for: cms_synpuf, whose DRGs do not follow its secondary diagnoses
-- One row for each paid stay whose MS-DRG is "with MCC" or "with CC", and whose secondary diagnoses are all known to be
-- less. In ICD-10, CMS's lists say what a code is. In ICD-9 the plan's claims do: a code is less than an MCC if it is
-- often on stays "without MCC", and a code never seen there gets the benefit of the doubt. The rule is off for a DRG,
-- or for the whole source, where too many stays would fail, as when the files lack secondary diagnoses.
-- At stake is the share by which the plan's median payment for the supported DRG of the family is lower, or a third.
with tier as (
    select
        described.code as drg, title.words[1] as family,
        case title.words[2] when 'with mcc' then 2 when 'with cc' then 1 when 'with cc/mcc' then 1 else 0 end as needs,
        case title.words[2] when 'without cc/mcc' then 0 when 'with cc' then 1 when 'without mcc' then 1 else 2 end
            as admits
    from core.description as described
    cross join
        lateral regexp_match(lower(described.description), '^(.*) (with(out)? (cc/mcc|mcc|cc))$') as title (words)
    where described.source = :source and described.kind = 'drg' and title.words is not null
),

stay as (
    select
        claim.claim_key, claim.claim_id, claim.member_id, claim.paid_amount, tier.*,
        starts_with(claim.principal_diagnosis, '10:') as is_icd10,
        array_remove(string_to_array(claim.diagnoses, ' '), claim.principal_diagnosis) as secondary
    from core.claims(:source, :as_of) as claim
    inner join tier on claim.drg = tier.drg
    where claim.is_admission and claim.paid_amount > 0 and claim.principal_diagnosis is not null
),

listed as (
    select code, 2 as severity from string_to_table(:major_complications, ' ') as code
    union all
    select code, 1 from string_to_table(:complications, ' ') as code
),

-- The most that each code can be: 2 for an MCC, 1 for a CC, or 0. A few stays below its level are allowed for, as
-- some principal diagnoses rule a complication out.
seen as (
    select
        code,
        count(*) as stays,
        case
            when count(*) filter (where admits < 2) <= 0.3 * count(*) filter (where admits < 2 or needs = 2) then 2
            when count(*) filter (where admits = 0) <= 0.3 * count(*) filter (where admits = 0 or needs > 0) then 1
            else 0
        end as severity
    from stay, unnest(secondary) as code
    group by code
),

-- The lists are the newest year's, so a common code that counted for more in its day still does.
severity as (
    select
        seen.code,
        greatest(listed.severity, case when starts_with(seen.code, '9:') or seen.stays >= 20 then seen.severity end)
            as severity
    from seen
    left join listed on seen.code = listed.code
),

judged as (
    select
        stay.claim_key, stay.claim_id, stay.member_id, stay.paid_amount, stay.drg, stay.family, stay.needs,
        stay.is_icd10, coalesce(max(severity.severity), 0) as supported
    from stay
    left join lateral unnest(stay.secondary) as other (code) on true
    left join severity on other.code = severity.code
    where stay.needs > 0
    group by
        stay.claim_key, stay.claim_id, stay.member_id, stay.paid_amount, stay.drg, stay.family, stay.needs,
        stay.is_icd10
),

counted as (
    select
        *,
        count(*) filter (where supported < needs) over (partition by drg) as failed_in_drg,
        count(*) over (partition by drg) as stays_in_drg,
        count(*) filter (where supported < needs) over () as failed,
        count(*) filter (where supported >= needs) over () as passed
    from judged
),

price as (
    select drg, family, needs, admits, percentile_cont(0.5) within group (order by paid_amount) as median from stay
    group by drg, family, needs, admits
)

select distinct on (counted.claim_key)
    counted.claim_key, counted.claim_id, counted.member_id, counted.drg,
    case counted.needs when 2 then 'a major complication (MCC)' else 'a complication (CC)' end as needed,
    coalesce(', which leaves DRG ' || lower_tier.drg, '') as due,
    case
        when counted.is_icd10 then 'CMS''s MS-DRG definitions: the lists of CCs and MCCs'
        else 'The DRGs of the plan''s other stays with these diagnoses'
    end as authority,
    round(
        counted.paid_amount * cast(greatest(coalesce(1 - lower_tier.median / billed.median, 1 / 3.0), 0) as numeric), 2
    ) as amount
from counted
inner join price as billed on counted.drg = billed.drg
left join price as lower_tier
    on counted.family = lower_tier.family and counted.supported between lower_tier.needs and lower_tier.admits
where
    counted.supported < counted.needs
    and counted.passed > 0 and counted.failed <= 10 + counted.passed * 0.1
    and counted.failed_in_drg <= greatest(5, counted.stays_in_drg * 0.25)
order by counted.claim_key, lower_tier.drg;
