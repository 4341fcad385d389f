-- One row for each member, as last known.
select member_id, sex, race, birth_date
from core.members(:source, :as_of);
