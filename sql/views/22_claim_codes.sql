-- A list of codes with each one once, in the order in which they first appear.
create or replace function core.once_each(codes text) returns text
language sql immutable strict parallel safe as $$
    select string_agg(code, ' ' order by place)
    from (
        select code, min(place) as place
        from unnest(string_to_array(codes, ' ')) with ordinality as listed (code, place)
        group by code
    ) as firsts
$$;

-- A UB-04 discharge status in the words of core.claim. Codes 81 to 95 repeat others, with a readmission planned.
create or replace function core.discharged_to(status text) returns text
language sql immutable parallel safe as $$
    select case
        when status in ('01', '81') then 'home'
        when status in ('06', '86') then 'home health'
        when status in ('02', '05', '09', '43', '66', '82', '85', '88', '94') then 'transfer'
        when status in ('03', '04', '61', '64', '83', '84', '89', '92') then 'nursing facility'
        when status in ('62', '90') then 'rehabilitation'
        when status in ('63', '91') then 'long-term care'
        when status in ('65', '93') then 'psychiatric'
        when status in ('50', '51') then 'hospice'
        when status = '30' then 'still in hospital'
        when status = '07' then 'against advice'
        when status in ('20', '40', '41', '42') then 'died'
        when status is not null then 'other'
    end
$$;

-- The setting that a discharge leads to, where that setting's bills can pass for acute care.
create or replace function core.setting_of(discharged_to text) returns text
language sql immutable parallel safe as $$
    select case discharged_to
        when 'rehabilitation' then 'inpatient rehabilitation'
        when 'psychiatric' then 'inpatient psychiatric'
        when 'long-term care' then 'long-term care hospital'
    end
$$;

create or replace function core.admission_type(code text) returns text
language sql immutable parallel safe as $$
    select case
        when ltrim(code, '0') in ('1', '5') then 'emergency'
        when ltrim(code, '0') = '2' then 'urgent'
        when ltrim(code, '0') = '3' then 'elective'
        when ltrim(code, '0') = '4' then 'newborn'
        when code is not null then 'other'
    end
$$;

-- What a UB-04 frequency code does. The letters are adjustments that a payer or a reviewer makes.
create or replace function core.claim_action(frequency text) returns text
language sql immutable parallel safe as $$
    select case
        when frequency is null or frequency = '1' then 'original'
        when frequency in ('7', 'F', 'G', 'H', 'I', 'J', 'K', 'M', 'N', 'O', 'P', 'Q') then 'replacement'
        when frequency = '8' then 'void'
        when frequency = '5' then 'late charge'
        else 'original'
    end
$$;

-- A DRG in its one spelling: 291 for an MS-DRG, APR560 or APR560-1 for an APR-DRG. Zeros alone are a blank.
create or replace function core.drg(code text, system text) returns text
language sql immutable parallel safe as $$
    select case
        when code is null or ltrim(code, '0') = '' then null
        when length(code) = 3 then case when system = 'apr-drg' then 'APR' || code else code end
        when code ~ '^\d{1,3}-\d$' then 'APR' || lpad(code, 5, '0')
        when code ~ '^[1-9]\d\d[1-4]$' or (system = 'apr-drg' and code ~ '^\d{3}[1-4]$')
            then 'APR' || left(code, 3) || '-' || right(code, 1)
        when code ~ '^0+\d{3}$' then case when system = 'apr-drg' then 'APR' else '' end || right(code, 3)
        else code
    end
$$;

-- From the bill type, or else the revenue codes; a hospital's own units from their room and board codes; equipment
-- from its HCPCS codes.
create or replace function core.care_setting(
    claim_type text, bill_type text, revenue_centers text, services text, is_emergency boolean
) returns text
language sql immutable parallel safe as $$
    select case
        when claim_type = 'pharmacy' then claim_type
        when bill_type is null and revenue_centers ~ '\m0022\M' then 'nursing facility'
        when bill_type is null and revenue_centers ~ '\m0023\M' then 'home health'
        when bill_type is null and revenue_centers ~ '\m065\d\M' then 'hospice'
        when claim_type = 'inpatient' then case
            when revenue_centers ~ '\m0(1[1-5][0-3579]|2[01][0-35-9])\M' then 'acute inpatient'
            when revenue_centers ~ '\m(0024|01[1-5]8)\M' then 'inpatient rehabilitation'
            when revenue_centers ~ '\m(01[1-5]4|0204)\M' then 'inpatient psychiatric'
            else 'acute inpatient'
        end
        when bill_type in ('18', '21', '22', '23', '28', '65', '66', '86') then 'nursing facility'
        when bill_type in ('81', '82') then 'hospice'
        when bill_type in ('32', '33', '34') then 'home health'
        when claim_type = 'outpatient' then
            case when is_emergency or core.has_emergency_visit(services) then 'emergency' else claim_type end
        when services >= 'A' and services ~ '^(([BEKL]\d|A[4-7])\d{3} ?)+$' then 'equipment'
        else claim_type
    end
$$;

-- The words in which a mapping names a kind of claim.
create or replace function core.claim_form(claim_type text) returns text
language sql immutable parallel safe as $$
    select case when claim_type in ('inpatient', 'outpatient') then 'institutional' else claim_type end
$$;

-- The facility on a facility's claim, and else the biller; failing that, whoever is named.
create or replace function core.provider(claim_type text, facility text, biller text, clinician text) returns text
language sql immutable parallel safe as $$
    select case
        when claim_type in ('inpatient', 'outpatient') then coalesce(facility, biller, clinician)
        else coalesce(biller, clinician, facility)
    end
$$;

-- One number for a claim's identity. The chance that any two of ten million claims share one is 1 in 370,000.
create or replace function core.claim_key(
    claim_id text, member_id text, payer text default null, is_fill boolean default false
)
returns bigint language sql immutable parallel safe as $$
    select hashtextextended(claim_id, hashtextextended(coalesce(member_id, ''), coalesce(hashtext(payer), 0) + is_fill::integer::bigint))
$$;
