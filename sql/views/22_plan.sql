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
