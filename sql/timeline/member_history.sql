-- One row, if a dated file has spoken of a member: the last first delivery among the tables of such files.
select listed.until
from (
    select file.until, array_agg(file.file_id) as file_ids
    from unnest(cast(:files as integer[]), cast(:first_deliveries as date[])) as file (file_id, until)
    group by file.until
    order by file.until desc
) as listed
where
    exists (
        select 1 from core.member as member
        where member.source = :source and member.known_on <= :as_of and member.file_id = any(listed.file_ids)
    )
order by listed.until desc
limit 1;
