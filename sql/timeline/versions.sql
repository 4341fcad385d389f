-- One row for each version known by the as-of date, in force from valid_from until the day before valid_to.
-- A table's first delivery is its history: its rows count from their own dates, and what it replaced never counts.
select
    version.*,
    case
        when version.known_on <= history.until then least(version.dated_on, version.known_on) else version.known_on
    end as valid_from,
    case when version.replaced_on <= :as_of then version.replaced_on end as valid_to
from :table as version
left join unnest(cast(:files as integer[]), cast(:first_deliveries as date[])) as history (file_id, until)
    on version.file_id = history.file_id
where
    version.source = :source and version.known_on <= :as_of and core.in_shard(version.member_id, :shard)
    and (version.replaced_on <= history.until) is not true;
