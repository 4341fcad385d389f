-- Medicare's claim types 60 to 64 are inpatient. Any other on a facility's bill counts as outpatient.
create or replace function core.medicare_claim_type(code text) returns text
language sql immutable parallel safe as $$
    select case when code like '6_' then 'inpatient' else 'outpatient' end
$$;

-- From the claim type and, for a hospital, the last four characters of its CMS certification number.
-- Null where neither says more than the bill type and codes do.
create or replace function core.medicare_setting(code text, ccn text) returns text
language sql immutable parallel safe as $$
    select case
        when code = '10' then 'home health'
        when code in ('20', '30') then 'nursing facility'
        when code = '50' then 'hospice'
        when code in ('81', '82') then 'equipment'
        when code not like '6_' then null
        when ccn ~ '^..2[0-2]\d\d$' then 'long-term care hospital'
        when ccn ~ '^..(30(2[5-9]|[3-9]\d)|[RT]...)$' then 'inpatient rehabilitation'
        when ccn ~ '^..(4[0-4]\d\d|[MS]...)$' then 'inpatient psychiatric'
    end
$$;

-- Medicare's claims state what they replace in other ways, so of the frequency codes only two are of use:
-- a bill for no payment, and a late charge.
create or replace function core.medicare_frequency(code text) returns text
language sql immutable parallel safe as $$
    select case when code in ('0', '5') then code end
$$;

-- A Part B line is denied unless its claim was paid to someone, and it was allowed, reprocessed or paid as secondary.
create or replace function core.is_denied_part_b(denial text, processing text) returns boolean
language sql immutable parallel safe as $$
    select coalesce(
        ltrim(denial, '0') not in ('1', '2', '3', '4', '5', '6', '7', '8', '9', 'A', 'B', 'C')
        or processing not in ('A', 'R', 'S'),
        false
    )
$$;

-- A line's own amount if the lines add up to the claim's. Otherwise the claim's amount goes on its first line.
create or replace function core.line_share(own numeric, of_lines numeric, of_claim numeric, is_first boolean)
returns numeric language sql immutable parallel safe as $$
    select case when of_lines = of_claim then coalesce(own, 0.00) when is_first then of_claim else 0.00 end
$$;

-- Revenue code 0001 repeats the total of the other lines.
create or replace function core.unless_total(revenue_center text, amount numeric) returns numeric
language sql immutable parallel safe as $$
    select case when revenue_center is distinct from '0001' then amount end
$$;

create or replace function core.medicare_revision(indicator text) returns text
language sql immutable parallel safe as $$
    select case indicator when '0' then '10' when '9' then '9' end
$$;

create or replace function core.medicare_sex(code integer) returns text
language sql immutable parallel safe as $$
    select case code when 1 then 'male' when 2 then 'female' end
$$;

-- CMS writes NA for a member without Medicaid. That is read as a blank, which would leave an earlier status standing.
create or replace function core.medicare_dual_status(code text) returns text
language sql immutable parallel safe as $$
    select lpad(coalesce(nullif(code, ''), 'NA'), 2, '0')
$$;

create or replace function core.medicare_race(code integer) returns text
language sql immutable parallel safe as $$
    select (array['white', 'black', 'other', 'asian', 'hispanic', 'north american native'])[code]
$$;

-- Whether a row of the research files says that its claim no longer stands.
create or replace function core.is_withdrawn(final_action text, change text) returns boolean
language sql immutable parallel safe as $$
    select coalesce(final_action = 'N' or change = 'DELETE', false)
$$;

-- A list of diagnoses with the principal one first.
create or replace function core.led_by(principal text, codes text) returns text
language sql immutable parallel safe as $$
    select case
        when principal is null or split_part(codes, ' ', 1) = principal then codes
        else rtrim(principal || replace(' ' || coalesce(codes, '') || ' ', ' ' || principal || ' ', ' '))
    end
$$;
