-- One row for each file 8, which lists a month's members. It was made on the day in its name, else that of its
-- delivery, else the last day of service in history. A run-out list is for December of its performance year.
create temporary table cclf_list on commit drop as
with named as (
    select distinct file_id, regexp_match(file_set, '(R(\d\d))?\.D(\d\d)(0[1-9]|1[0-2])(\d\d)', 'i') as part
    from raw.cclf_member
),

made as (
    select
        file.file_id, file.known_on, file.precedence,
        make_date(2000 + cast(named.part[2] as integer), 12, 31) as year_end,
        coalesce(
            least(
                file.delivered_on,
                make_date(2000 + cast(named.part[3] as integer), cast(named.part[4] as integer), 1)
                + cast(named.part[5] as integer) - 1
            ),
            (select max(line.to_date) from cclf_line as line where line.known_on = '0001-01-01'), -- noqa: LT14
            file.received_on
        ) as made_on
    from named
    inner join build_file as file on named.file_id = file.file_id
),

list as (
    select file_id, known_on, precedence, made_on, core.month_of(least(made_on, year_end)) as month from made
)

select
    list.*,
    max(other.month) filter (where other.month < list.month) as previous_month,
    count(*) filter (where other.month >= list.month and other.known_on < list.known_on) = 0 as is_newest
from list
inner join list as other on list.known_on >= other.known_on
group by list.file_id, list.known_on, list.precedence, list.made_on, list.month;
analyze cclf_list;

-- Where no file 0 vouches for a month's list, the guard holds it against the month before, as it does any full roster.
update build_file set is_full_roster = true
where
    file_id in (select list.file_id from cclf_list as list where list.is_newest)
    and known_on not in (select file.known_on from build_file as file where file.raw_table = 'cclf_summary');

-- One row for each row of those lists. A member who turns out to be another brings their rows to that delivery.
create temporary table cclf_listed on commit drop as
select
    member.*, list.known_on, list.precedence, list.made_on, list.month, list.previous_month,
    coalesce(id.member_id, member.mbi) as member_id
from raw.cclf_member as member
inner join cclf_list as list on member.file_id = list.file_id
left join cclf_member_id as id on member.mbi = id.mbi and list.known_on = id.known_on;

insert into cclf_listed
select (jsonb_populate_record(
    cast(null as cclf_listed),
    to_jsonb(listed)
    || jsonb_build_object('file_id', merger.file_id, 'known_on', merger.known_on, 'member_id', merger.member_id)
)).*
from cclf_listed as listed
inner join cclf_merger as merger on listed.member_id = merger.former_id and listed.known_on < merger.known_on;
analyze cclf_listed;
