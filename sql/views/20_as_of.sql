-- What a run as of a date may see. Postgres inlines these functions. A query that needs every version reads the
-- tables instead, and must itself leave out later known dates and hide later replacements.

-- One row for each live claim, in its newest version known by the date.
create or replace function core.claims(wanted text, as_of date) returns setof core.claim
language sql stable parallel safe as $$
    select * from core.claim
    where source = wanted and known_on <= as_of and (replaced_on is null or replaced_on > as_of)
$$;

-- The day from which training may use a version. The first delivery's rows date themselves, as history does.
create or replace function core.trainable_on(known_on date, dated_on date, first_delivery date) returns date
language sql immutable parallel safe as $$
    select case when known_on = first_delivery then least(dated_on, known_on) else known_on end
$$;

-- One row for each version of a member known by the date. A death is hidden until its date, and enrolment
-- is cut off at the date, so that the end of a span cannot be seen coming.
create or replace function core.member_versions(wanted text, as_of date)
returns table (
    member_id text, plan_member_id text, sex text, race text, birth_date date, death_date date,
    last_alive_on date, enrolment datemultirange, known_on date, replaced_on date, dated_on date
)
language sql stable parallel safe as $$
    select
        member_id, plan_member_id, sex, race, birth_date,
        case when death_date <= as_of then death_date end,
        case when death_date <= as_of then last_alive_on end,
        enrolment * datemultirange(daterange(null, as_of, '[]')),
        known_on,
        case when replaced_on <= as_of then replaced_on end,
        dated_on
    from core.member
    where source = wanted and known_on <= as_of
$$;

-- Whether a list of HCPCS codes has a visit to an emergency department. The first test only saves time.
create or replace function core.has_emergency_visit(services text) returns boolean
language sql immutable parallel safe as $$
    select services like '%9928%' and services ~ '\m9928[1-5]\M'
$$;

-- A list of codes with their ICD revision put before each.
create or replace function core.icd(revision text, codes text) returns text
language sql immutable parallel safe as $$
    select revision || ':' || replace(codes, ' ', ' ' || revision || ':')
$$;
