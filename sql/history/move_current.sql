-- Lays out the ranks of the versions that became current, and drops those of the ones that ceased to be.
delete from scores.current_rank
where series_id = any(cast(:ceased_series as integer[]));

insert into scores.current_rank (series_id, slot, rank)
select edition.series_id, place.slot, case when place.rank <= edition.ranked_count then place.rank end
from scores.edition as edition
cross join lateral unnest(edition.listed_slots) with ordinality as place (slot, rank)
where edition.edition_id = any(cast(:became as integer[]));

analyze (skip_locked) scores.current_rank; -- noqa: PRS
