-- One row for each member, as last known.
select member_id, sex, race, birth_date
from core.member_versions(:source, :as_of)
where replaced_on is null;
