-- One row for each version of each member, as in versions.sql.
select
    *,
    case when known_on <= :member_history_until then least(dated_on, known_on) else known_on end as valid_from,
    replaced_on as valid_to
from core.member_versions(:source, :as_of)
where (replaced_on <= :member_history_until) is not true and core.in_shard(member_id, :shard);
