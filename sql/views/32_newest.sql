-- One row for each source: its newest published date.
create or replace view scores.newest as
select distinct on (publication.source)
    publication.source, publication.as_of, draft.data_date, publication.enrolment_date
from scores.publication as publication
inner join scores.draft as draft on publication.draft_id = draft.draft_id
where not publication.is_superseded
order by publication.source asc, publication.as_of desc;

-- Whether a version is in force on a date. Views call this and not core.claims(): a function that reads a table does so
-- with the rights of the reader, who has none on core.
create or replace function core.in_force(known_on date, replaced_on date, as_of date) returns boolean
language sql immutable parallel safe as $$
    select known_on <= as_of and (replaced_on is null or replaced_on > as_of)
$$;

-- One row for each claim that is live on its source's newest published date.
create or replace view scores.newest_claim as
select claim.*, newest.as_of
from scores.newest as newest
inner join core.claim as claim
    on newest.source = claim.source and core.in_force(claim.known_on, claim.replaced_on, newest.as_of);

-- The same for fills.
create or replace view scores.newest_fill as
select fill.*, newest.as_of
from scores.newest as newest
inner join core.drug_fill as fill
    on newest.source = fill.source and core.in_force(fill.known_on, fill.replaced_on, newest.as_of);

-- The same for members. A death is hidden until its date.
create or replace view scores.newest_member as
select
    member.*, newest.as_of, newest.data_date, newest.enrolment_date,
    case when member.death_date <= newest.as_of then member.death_date end as died_on
from scores.newest as newest
inner join core.member as member
    on newest.source = member.source and core.in_force(member.known_on, member.replaced_on, newest.as_of);

-- The names of the plans that cover a member on any of some days.
create or replace function core.plans_during(plans jsonb, days daterange) returns text
language sql immutable strict parallel safe as $$
    select string_agg(distinct listed.plan, ', ')
    from jsonb_to_recordset(plans) as listed (plan text, spans datemultirange)
    where listed.spans && days
$$;
