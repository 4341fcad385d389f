-- What a run as of a date may see. Postgres inlines these functions. For every version of a row, with the days on
-- which it was in force, a scorer's query goes through core/timeline.py.

-- One row for each file known by the date. Deliveries are numbered from the oldest; the higher precedence wins.
create or replace function core.files(wanted text, as_of date)
returns table (file_id integer, raw_table text, delivery bigint, precedence bigint)
language sql stable parallel safe as $$
    select file_id, raw_table, dense_rank() over (order by known_on), precedence from ledger.live_file
    where source = wanted and known_on <= as_of
$$;

-- One row for each live claim, in its newest version known by the date.
create or replace function core.claims(wanted text, as_of date) returns setof core.claim
language sql stable parallel safe as $$
    select * from core.claim
    where source = wanted and known_on <= as_of and (replaced_on is null or replaced_on > as_of)
$$;

-- Whether a member is one of a shard's. With no list, everyone is.
create or replace function core.in_shard(member_id text, members text[]) returns boolean
language sql immutable parallel safe as $$
    select members is null or member_id = any(members)
$$;

-- One row for each live claim of some members. Claims in order of `arrival` are in the order in which they were first
-- known, in any version, so that adjusting an original does not make it the later claim.
create or replace function core.claim_arrivals(wanted text, as_of date, members text[])
returns table (claim core.claim, arrival bigint)
language sql stable parallel safe as $$
    select
        live,
        cast(least(earlier.known_on, live.known_on) - date '0001-01-01' as bigint) * 10000000
        + (least(earlier.dated_on, live.dated_on) - date '0001-01-01')
    from core.claims(wanted, as_of) as live
    left join (
        select claim_key, min(known_on) as known_on, min(dated_on) as dated_on from core.claim
        where source = wanted and replaced_on <= as_of and core.in_shard(member_id, members)
        group by claim_key
    ) as earlier on live.claim_key = earlier.claim_key
    where core.in_shard(live.member_id, members)
$$;

-- One row for each day with a count of a measure of core.daily_count, as it stood on the date.
create or replace function core.daily_counts(wanted text, as_of date, counted text)
returns table (day date, total bigint)
language sql stable parallel safe as $$
    select day, sum(change) from core.daily_count
    where source = wanted and measure = counted and known_on <= as_of
    group by day
    having sum(change) > 0
$$;

-- One row for each live prescription fill.
create or replace function core.drug_fills(wanted text, as_of date) returns setof core.drug_fill
language sql stable parallel safe as $$
    select * from core.drug_fill
    where source = wanted and known_on <= as_of and (replaced_on is null or replaced_on > as_of)
$$;

-- One row for each version of a member known by the date. A death is hidden until its date, and enrolment
-- is cut off at the date, so that the end of a span cannot be seen coming.
create or replace function core.member_versions(wanted text, as_of date)
returns table (
    member_id text, plan_member_id text, sex text, race text, birth_date date, death_date date,
    last_alive_on date, enrolment datemultirange, known_on date, replaced_on date, dated_on date, dual_status text
)
language sql stable parallel safe as $$
    select
        member_id, plan_member_id, sex, race, birth_date,
        case when death_date <= as_of then death_date end,
        case when death_date <= as_of then last_alive_on end,
        enrolment * datemultirange(daterange(null, as_of, '[]')),
        known_on,
        case when replaced_on <= as_of then replaced_on end,
        dated_on,
        dual_status
    from core.member
    where source = wanted and known_on <= as_of
$$;

-- One row for each member, in the newest of those versions.
create or replace function core.members(wanted text, as_of date)
returns table (
    member_id text, plan_member_id text, sex text, race text, birth_date date, death_date date,
    last_alive_on date, enrolment datemultirange
)
language sql stable parallel safe as $$
    select member_id, plan_member_id, sex, race, birth_date, death_date, last_alive_on, enrolment
    from core.member_versions(wanted, as_of)
    where replaced_on is null
$$;

-- One row for each member, with their enrolment not cut off. It is for telling who is due, and no score may read it.
create or replace function core.whole_enrolment(wanted text, as_of date)
returns table (member_id text, enrolment datemultirange)
language sql stable parallel safe as $$
    select member_id, enrolment from core.member
    where source = wanted and known_on <= as_of and (replaced_on is null or replaced_on > as_of)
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

-- One row for each line of each live claim.
create or replace function core.lines(wanted text, as_of date) returns setof core.claim_line
language sql stable parallel safe as $$
    select * from core.claim_line
    where source = wanted and known_on <= as_of and (replaced_on is null or replaced_on > as_of)
$$;

-- One row for each file of reference tables. They are always known.
create or replace function core.reference_files()
returns table (file_id integer, raw_table text, name text, precedence bigint, is_latest boolean)
language sql stable parallel safe as $$
    select
        file_id, raw_table, regexp_replace(concat_ws('/', file.path, nullif(file.part, '')), '^.*/', ''), precedence,
        precedence = max(precedence) over (partition by raw_table)
    from ledger.live_file as live
    inner join ledger.file as file using (file_id, raw_table)
    where live.source = 'reference'
$$;
