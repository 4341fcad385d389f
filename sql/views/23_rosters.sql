create or replace function core.month_of(day date) returns date
language sql immutable parallel safe as $$
    select day - (cast(extract(day from day) as integer) - 1)
$$;

-- It calls no function of core, which a view's reader could not look up.
create or replace function core.month_end(day date) returns date
language sql immutable parallel safe as $$
    select cast(date_trunc('month', cast(day as timestamp)) + interval '1 month' as date) - 1
$$;

-- Enrolment after a roster that speaks for some days.
create or replace function core.after_roster(enrolment datemultirange, days datemultirange, spans datemultirange)
returns datemultirange language sql immutable parallel safe as $$
    select enrolment - days + spans
$$;

create or replace aggregate core.after_rosters (datemultirange, datemultirange)(
    sfunc = core.after_roster, stype = datemultirange, initcond = '{}'
);

create or replace aggregate core.united (datemultirange)(sfunc = multirange_union, stype = datemultirange);

-- JSON objects as one, in which a later value of a key wins.
create or replace aggregate core.merged (jsonb)(sfunc = jsonb_concat, stype = jsonb);

-- The length of enrolment between two days, in months.
create or replace function core.months(enrolment datemultirange, first_day date, last_day date) returns numeric
language sql immutable parallel safe as $$
    select coalesce(sum(upper(span) - lower(span)), 0) / 30.4375
    from unnest(enrolment * datemultirange(daterange(case when first_day <= last_day then first_day end, last_day, '[]'))) as span
$$;
