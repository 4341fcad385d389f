-- One row for each delivery and each MBI that file 9 has linked to another by then. A member keeps the id under which
-- they were first delivered, so that a new MBI changes nothing that was known before it.
create temporary table cclf_member_id on commit drop as
with recursive change as (
    select
        crosswalk.mbi, crosswalk.previous_mbi, min(file.known_on) as known_on,
        (array_agg(crosswalk.obsolete_on order by file.precedence))[1] as obsolete_on
    from raw.cclf_crosswalk as crosswalk
    inner join build_file as file on crosswalk.file_id = file.file_id
    where crosswalk.mbi != crosswalk.previous_mbi
    group by crosswalk.mbi, crosswalk.previous_mbi
),

link as (
    select mbi, previous_mbi as other, known_on from change
    union all
    select previous_mbi, mbi, known_on from change
),

kin (mbi, other, known_on) as (
    select mbi, mbi as other, known_on from link
    union
    select kin.mbi, link.other, greatest(kin.known_on, link.known_on)
    from kin
    inner join link on kin.other = link.mbi
),

sighting as (
    select member_id as mbi, known_on from cclf_line
    union all
    select member.mbi, file.known_on
    from raw.cclf_member as member
    inner join build_file as file on member.file_id = file.file_id
    union all
    select mbi, known_on from change
),

first_seen as (
    select mbi, min(known_on) as known_on from sighting
    where mbi in (select link.mbi from link)
    group by mbi
),

-- Of MBIs that first came together, the one that was retired last.
chosen as (
    select distinct on (kin.mbi, delivery.known_on) kin.mbi, delivery.known_on, kin.other as member_id
    from kin
    inner join (select distinct known_on from build_file) as delivery on kin.known_on <= delivery.known_on -- noqa: ST05
    inner join first_seen on kin.other = first_seen.mbi and delivery.known_on >= first_seen.known_on
    left join change as retired on kin.other = retired.previous_mbi and delivery.known_on >= retired.known_on
    order by
        kin.mbi asc, delivery.known_on asc, first_seen.known_on asc, retired.known_on desc nulls first,
        retired.obsolete_on desc nulls last, kin.other asc
)

select
    chosen.*,
    case
        when first_seen.known_on < chosen.known_on
            then lag(chosen.member_id, 1, chosen.mbi) over (partition by chosen.mbi order by chosen.known_on)
    end as former_id
from chosen
left join first_seen on chosen.mbi = first_seen.mbi;
analyze cclf_member_id;

update cclf_line as line set member_id = id.member_id
from cclf_member_id as id
where (line.member_id, line.known_on) = (id.mbi, id.known_on) and id.mbi != id.member_id;

-- Where file 9 comes later than a new MBI, one person has been two members. That delivery makes them one: it voids
-- the claims of the second, and states them again for the first.
create temporary table cclf_merger on commit drop as
select id.known_on, id.former_id, id.member_id, max(file.file_id) as file_id
from cclf_member_id as id
inner join build_file as file on id.known_on = file.known_on and file.raw_table = 'cclf_crosswalk'
where id.former_id != id.member_id
group by id.known_on, id.former_id, id.member_id;
analyze cclf_merger;

create temporary table cclf_merged_line on commit drop as
select distinct on (line.claim_id, line.line_number, merger.known_on)
    line.*, merger.file_id as merged_in, merger.known_on as merged_on, merger.member_id as merged_with
from cclf_line as line
inner join cclf_merger as merger on line.member_id = merger.former_id and line.known_on < merger.known_on
where exists (select 1 from cclf_merger)
order by line.claim_id asc, line.line_number asc, merger.known_on asc, line.known_on desc, line.file_id desc;

insert into cclf_line
select (jsonb_populate_record(
    cast(null as cclf_line),
    to_jsonb(line) || jsonb_build_object(
        'file_id', line.merged_in, 'known_on', line.merged_on, 'member_id', line.merged_with,
        'record', row_number() over (partition by line.merged_in order by line.claim_id, line.line_number)
    )
)).*
from cclf_merged_line as line
where
    not exists (
        select 1 from cclf_line as repeated
        where (repeated.claim_id, repeated.known_on) = (line.claim_id, line.merged_on)
    );
