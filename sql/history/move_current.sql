-- Lays out the ranks of the versions that became current, and drops those of the ones that ceased to be.
with ceased as (
    delete from scores.current_rank
    where series_id = any(cast(:ceased_series as integer[]))
)

insert into scores.current_rank (series_id, slot, rank)
select
    edition.series_id,
    block.block * 256 + place.position - 1 as slot,
    place.rank
from scores.edition as edition
inner join scores.rank_block as block on edition.edition_id = block.edition_id
cross join lateral unnest(block.ranks) with ordinality as place (rank, position)
where edition.edition_id = any(cast(:became as integer[])) and place.rank is distinct from 0;
