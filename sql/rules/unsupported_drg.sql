-- Reason: Unsupported DRG: DRG {drg} needs {needed}, and no secondary diagnosis is one{due}
-- Authority: {authority}
-- Chance: 0.6
-- Not for: cms_synpuf, whose DRGs do not follow its secondary diagnoses
-- One row for each paid stay whose MS-DRG is "with MCC" or "with CC", and whose secondary diagnoses are all known to be
-- less. In ICD-10, CMS's lists say what a code is. In ICD-9 the plan's claims do: a code is less than an MCC if it is
-- often on stays "without MCC", and a code never seen there gets the benefit of the doubt. The rule is off for a DRG,
-- or for the whole source, where too many stays would fail, as when the files lack secondary diagnoses.
-- At stake is the share by which the plan's median payment for the supported DRG of the family is lower, or a third.
-- Across the plan.
with tier as materialized (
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

stay as materialized (
    select
        claim.claim_key, claim.claim_id, claim.member_id, claim.paid_amount, claim.drg, tier.needs, tier.admits,
        starts_with(claim.principal_diagnosis, '10:') as is_icd10,
        array_remove(string_to_array(claim.diagnoses, ' '), claim.principal_diagnosis) as secondary
    from core.claims(:source, :as_of) as claim
    inner join tier on claim.drg = tier.drg
    where claim.is_admission and claim.paid_amount > 0 and claim.principal_diagnosis is not null
),

listed as (
    select code, case description when 'MCC' then 2 else 1 end as severity from core.description
    where source = :source and kind = 'severity' and description in ('MCC', 'CC')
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
    from (select needs, admits, unnest(secondary) as code from stay) as coded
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

-- As keys of JSON objects, the codes are found by halving.
known as materialized (
    select
        jsonb_object_agg(code, true) filter (where severity = 2) as mccs,
        jsonb_object_agg(code, true) filter (where severity = 1) as ccs
    from severity
),

short as (
    select stay.*, own.supported
    from stay
    cross join known
    cross join
        lateral ( -- noqa: ST05
            select
                case when known.mccs ?| stay.secondary then 2 when known.ccs ?| stay.secondary then 1 else 0 end
                    as supported
        ) as own
    where stay.needs > 0 and own.supported < stay.needs
),

billed as materialized (
    select drg, count(*) as stays, sum(count(*)) over () as all_stays from stay
    where needs > 0
    group by drg
),

counted as (
    select
        short.*, tier.family, billed.stays as stays_in_drg,
        count(*) over (partition by short.drg) as failed_in_drg,
        count(*) over () as failed,
        billed.all_stays - count(*) over () as passed
    from short
    inner join billed on short.drg = billed.drg
    inner join tier on short.drg = tier.drg
),

borne_out as (
    select * from counted
    where passed > 0 and failed <= 10 + passed * 0.1 and failed_in_drg <= greatest(5, stays_in_drg * 0.25)
),

price as (
    select
        tier.drg, tier.family, tier.needs, tier.admits,
        percentile_cont(0.5) within group (order by stay.paid_amount) as median
    from stay
    inner join tier on stay.drg = tier.drg
    where tier.family in (select borne_out.family from borne_out)
    group by tier.drg, tier.family, tier.needs, tier.admits
)

select distinct on (hit.claim_key)
    hit.claim_key, hit.claim_id, hit.member_id, hit.drg,
    case hit.needs when 2 then 'a major complication (MCC)' else 'a complication (CC)' end as needed,
    coalesce(', which leaves DRG ' || lower_tier.drg, '') as due,
    case
        when hit.is_icd10 then 'CMS''s MS-DRG definitions: the lists of CCs and MCCs'
        else 'The DRGs of the plan''s other stays with these diagnoses'
    end as authority,
    round(
        hit.paid_amount * cast(greatest(coalesce(1 - lower_tier.median / own_tier.median, 1 / 3.0), 0) as numeric), 2
    ) as amount
from borne_out as hit
inner join price as own_tier on hit.drg = own_tier.drg
left join price as lower_tier
    on hit.family = lower_tier.family and hit.supported between lower_tier.needs and lower_tier.admits
order by hit.claim_key, lower_tier.drg;
