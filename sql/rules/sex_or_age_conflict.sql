-- Reason: Sex or age conflict: {field} {code} is for {whom}, and the member is {member}
-- Authority: The meaning of the code, and the plan's enrolment
-- Chance: 0.1
-- One row for each paid claim with a code for the other sex, or for another age. Modifier KX, condition code 45, or a
-- diagnosis of gender incongruence or of an intersex condition excuses the sex. An edit applies only as far as the
-- plan's claims bear it out: it is off where it fails over ten claims and over a tenth of those that have its codes.
with edit (whom, field, sex, youngest, oldest, codes) as (
    values
    (
        'women', 'diagnosis', 'female', 0, 200,
        '9:(179|18[0-4]|1986|21[89]|22[01]|233[1-3]|236[0-3]|256|61[4-9]|6[2-7]|752[0-4]|795[01]'
        || '|V104[0-4]|V13[12]|V2[2-478]|V4981|V723|V762|V880)'
        || '|10:(C5[1-8]|C796|D06|D2[5-8]|D39|E28|N7|N8|N9[0-8]|O|Q5[0-2]|R876'
        || '|Z014|Z124|Z3[3469A]|Z37|Z780|Z854[0-4]|Z9071)'
    ),
    (
        'men', 'diagnosis', 'male', 0, 200,
        '9:(18[5-7]|222|233[4-6]|236[4-6]|257|60[0-8]|752[56]|79093|V104[5-9]|V502|V764[45])'
        || '|10:(C6[0-3]|D29|D40|E29|N4|N5[0-3]|Q5[3-5]|R972|Z125|Z412|Z854[5-9])'
    ),
    ('women', 'procedure', 'female', 0, 200, '9/(6[5-9]|7[0-5])|10/(0U|1)'),
    ('men', 'procedure', 'male', 0, 200, '9/(6[0-3]|64[0-49])|10/0V'),
    ('women', 'service', 'female', 0, 200, '5[6-9]\d{3}|768[0-3]\d|G0101|Q0091'),
    ('men', 'service', 'male', 0, 200, '54\d{3}|55[0-7]\d\d|558[0-6]\d|8415[234]|G010[23]'),
    ('ages 9 to 64', 'diagnosis', null, 9, 64, '9:(6[3-7]|V2[2-47])|10:(O|Z3[3479A])'),
    ('adults', 'diagnosis', null, 15, 200, '9:(290[0-4]|3310|3661|600)|10:(G30|H25|N40)'),
    -- A newborn may be billed under its mother's id, so only a birth at an age that no mother has is a conflict.
    ('newborns', 'diagnosis', null, 0, 64, '9:V3[0-79]|10:Z38'),
    ('ages under 18', 'service', null, 0, 17, '993[89][1-4]'),
    ('ages 18 and over', 'service', null, 18, 200, '993[89][5-7]')
),

-- Codes are matched once each, however many claims have them. A slash tells a procedure from a diagnosis.
billed as materialized (
    select
        claim_key,
        unnest(string_to_array(concat_ws(' ', diagnoses, replace(procedures, ':', '/'), services), ' ')) as code
    from checked_claim
    where paid_amount > 0
),

restricted as materialized (
    select used.code, edit.whom, edit.field, edit.sex, edit.youngest, edit.oldest
    from (select distinct billed.code from billed) as used
    inner join edit on used.code ~ ('^(' || edit.codes || ')')
),

judged as (
    select
        claim.claim_key, claim.claim_id, claim.member_id, claim.paid_amount, restricted.whom, restricted.field,
        regexp_replace(restricted.code, '^.*[:/]', '') as code,
        case when restricted.sex is null then 'aged ' || age.years else member.sex end as member,
        coalesce(
            age.years not between restricted.youngest and restricted.oldest
            or (
                member.sex in ('female', 'male') and member.sex != restricted.sex
                and coalesce(claim.modifiers, '') !~ '\mKX\M' and coalesce(claim.condition_codes, '') !~ '\m45\M'
                and coalesce(claim.diagnoses, '') !~ '\m(9:(302[56]|30285|7527)|10:(F64|Q56|Z87890))'
            ),
            false
        ) as is_conflict
    from billed
    inner join restricted on billed.code = restricted.code
    inner join checked_claim as claim on billed.claim_key = claim.claim_key
    inner join checked_member as member on claim.member_id = member.member_id
    cross join lateral ( -- noqa: ST05
        select
            case
                when claim.from_date >= member.birth_date
                    then extract(year from age(claim.from_date, member.birth_date))
            end as years
    ) as age
)

-- For each member and edit, how many claims it applies to, and its conflicts.
select
    member_id, whom, field, count(distinct claim_key) as claims,
    count(distinct claim_key) filter (where is_conflict) as failed,
    jsonb_agg(distinct to_jsonb(judged)) filter (where is_conflict) as conflicts
from judged
group by member_id, whom, field;

-- Across the plan.
with borne_out as (
    select finding ->> 'whom' as whom, finding ->> 'field' as field
    from (:findings) as found -- noqa: AL05
    group by whom, field
    having sum(cast(finding -> 'failed' as integer)) <= greatest(10, sum(cast(finding -> 'claims' as integer)) * 0.1)
)

select distinct on (hit.claim_key) hit.*, hit.paid_amount as amount
from (:findings) as found
inner join borne_out on found.finding ->> 'whom' = borne_out.whom and found.finding ->> 'field' = borne_out.field
cross join
    lateral jsonb_to_recordset(nullif(found.finding -> 'conflicts', 'null')) as hit (
        claim_key bigint, claim_id text, member_id text, paid_amount numeric,
        field text, code text, whom text, member text
    )
where found.finding -> 'failed' != '0'
order by hit.claim_key, hit.field, hit.code, hit.whom;
