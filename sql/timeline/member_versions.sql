-- One row for each version of each member, as in versions.sql. Several tables may speak of members, so their
-- history runs to the last of those tables' first deliveries.
with history as (
    select max(file.until) as until
    from unnest(cast(:files as integer[]), cast(:first_deliveries as date[])) as file (file_id, until)
    where
        file.file_id in (
            select member.file_id from core.member as member
            where member.source = :source and member.known_on <= :as_of
        )
)

select
    version.*,
    case
        when version.known_on <= history.until then least(version.dated_on, version.known_on) else version.known_on
    end as valid_from,
    version.replaced_on as valid_to
from core.member_versions(:source, :as_of) as version
cross join history
where (version.replaced_on <= history.until) is not true and core.in_shard(version.member_id, :shard);
